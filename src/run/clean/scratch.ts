import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readEntries } from "../../inputs/folder-entries.ts";
import { liveness, newOwner, ownerSchema } from "../../store/owner.ts";
import { conforms } from "../../store/record.ts";
import { CheckpointError, systemCode } from "../../support/errors.ts";
import { namesIn, readJsonIfIntact } from "../../support/files.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";
import { sideBySide } from "../../support/side-by-side.ts";
import { diagnoseWrite } from "../../support/write-errors.ts";

const PREFIX = "checkpoint-clean-";
const OWNER_FILE = "owner.json";

/** A private folder for the copies of one command. It names its owner, who may be killed. */
export class Scratch {
  readonly location: DiskPath;
  #isKept = false;

  constructor() {
    try {
      this.location = realpathSync(mkdtempSync(join(tmpdir(), PREFIX)));
    } catch (error) {
      throw copyFailure(error);
    }
    try {
      writeFileSync(join(this.location, OWNER_FILE), JSON.stringify(newOwner()));
    } catch (error) {
      rmSync(this.location, { recursive: true, force: true });
      throw copyFailure(error);
    }
  }

  /** From now on nothing removes it: without an owner, it never counts as abandoned. */
  keep(): void {
    this.#isKept = true;
    rmSync(join(this.location, OWNER_FILE), { force: true });
  }

  async close(): Promise<void> {
    if (!this.#isKept) await removeScratch(this.location);
  }
}

/** Node, git and Cargo all search the folders above them, and would find the original. */
export function requireScratchOutside(root: DiskPath): void {
  if (pathInside(root, realLocation(tmpdir())) === undefined) return;
  const message = `A clean run needs a folder outside the project, and ${tmpdir()} is inside it. Set TMPDIR to another folder.`;
  throw new CheckpointError("usage", message);
}

/** Removes the scratch folders of runners that were killed. */
export async function sweepScratchFolders(): Promise<void> {
  try {
    for (const name of namesIn(tmpdir()).filter((name) => name.startsWith(PREFIX))) {
      const location = join(tmpdir(), name);
      if (isAbandoned(location)) await removeScratch(location);
    }
  } catch {
    // Some systems let nobody list the temporary folder. They clean it themselves.
  }
}

function isAbandoned(location: DiskPath): boolean {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  const owner = readJsonIfIntact(join(location, OWNER_FILE));
  return conforms(ownerSchema, owner) && liveness(owner) === "dead";
}

/** The owner file goes last, so that after a kill or a failure a later run removes the rest. */
async function removeScratch(location: DiskPath): Promise<void> {
  const names = namesIn(location).filter((name) => name !== OWNER_FILE);
  const areGone = await Promise.all(names.map((name) => discard(join(location, name))));
  if (areGone.every(Boolean)) await discard(location);
}

/** False if something stays. On Windows, a daemon that the check started may hold a file. */
export async function discard(location: DiskPath): Promise<boolean> {
  try {
    if (lstatSync(location, { throwIfNoEntry: false })?.isDirectory()) await removeFolder(location);
    else rmSync(location, { force: true });
    return true;
  } catch {
    return false;
  }
}

/**
 * Follows no link. It is quicker than `rmSync`, which asks for the stat of every file and waits for
 * each `rmdir`: where ext4 discards freed blocks, that waiting is most of the time.
 */
async function removeFolder(folder: DiskPath): Promise<void> {
  // Go's module cache and Bazel leave folders that are read-only.
  chmodSync(systemPath(folder), 0o700);
  const inner: DiskPath[] = [];
  for (const { name, kind } of readEntries(folder)) {
    if (kind === "folder") inner.push(`${folder}/${name}`);
    else unlinkSync(systemPath(`${folder}/${name}`));
  }
  // Each starts from a promise, so that a deep tree cannot overflow the stack.
  if (inner.length > 0)
    await sideBySide(inner.map((location) => Promise.resolve(location).then(removeFolder)));
  await rmdir(systemPath(folder));
}

/** Words a failed system call as a failure to copy. Any other error stays as it is. */
export function copyFailure(error: unknown): unknown {
  if (systemCode(error) === undefined || (error as Error).name === "AbortError") return error;
  const { cause, cure } = diagnoseWrite(error);
  const message = `Cannot make a clean copy in ${tmpdir()}: ${cause}. ${cure}, or set TMPDIR to another folder.`;
  return new CheckpointError("write-failed", message, { cause: error });
}
