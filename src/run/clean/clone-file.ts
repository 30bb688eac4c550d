import {
  closeSync,
  constants,
  copyFileSync,
  fstatSync,
  openSync,
  readSync,
  writeFileSync,
} from "node:fs";
import { READ_WITHOUT_WAITING } from "../../support/files.ts";
import type { DiskPath } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";

const smallFile = Buffer.allocUnsafeSlow(256 * 1024);

/**
 * Clones a large file where the file system can. Never a hard link: through one, a check's write
 * would reach the original, and the user's next edit would reach the copy. It fails if something is
 * at `to`, so that it never writes through a link.
 */
export function cloneFile(from: DiskPath, to: DiskPath): void {
  const source = openSync(systemPath(from), READ_WITHOUT_WAITING);
  try {
    const { size, mode } = fstatSync(source);
    // After `copyFile`, ext4 puts the bytes on disk at once, and removing 10,000 such files takes
    // several times as long as copying them. What is only written can go before it is ever stored.
    if (size < smallFile.length && readSync(source, smallFile) === size) {
      writeFileSync(systemPath(to), smallFile.subarray(0, size), { flag: "wx", mode });
      return;
    }
  } finally {
    closeSync(source);
  }
  copyFileSync(
    systemPath(from),
    systemPath(to),
    constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL,
  );
}
