import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  realpathSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readEntries } from "../../inputs/folder-entries.ts";
import { liveness, newOwner, ownerSchema } from "../../store/owner.ts";
import { conforms } from "../../store/record.ts";
import { CheckpointError, systemCode } from "../../support/errors.ts";
import { namesIn, readJsonIfIntact } from "../../support/files.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";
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
      this.close();
      throw copyFailure(error);
    }
  }

  /** From now on nothing removes it: without an owner, it never counts as abandoned. */
  keep(): void {
    this.#isKept = true;
    rmSync(join(this.location, OWNER_FILE), { force: true });
  }

  close(): void {
    if (!this.#isKept) removeScratch(this.location);
  }
}

/** Node, git and Cargo all search the folders above them, and would find the original. */
export function requireScratchOutside(root: DiskPath): void {
  if (pathInside(root, realLocation(tmpdir())) === undefined) return;
  const message = `A clean run needs a folder outside the project, and ${tmpdir()} is inside it. Set TMPDIR to another folder.`;
  throw new CheckpointError("usage", message);
}

/** Removes the scratch folders of runners that were killed. */
export function sweepScratchFolders(): void {
  try {
    for (const name of namesIn(tmpdir()).filter((name) => name.startsWith(PREFIX))) {
      const location = join(tmpdir(), name);
      if (isAbandoned(location)) removeScratch(location);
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
function removeScratch(location: DiskPath): void {
  const names = namesIn(location).filter((name) => name !== OWNER_FILE);
  if (names.map((name) => discard(join(location, name))).every(Boolean)) discard(location);
}

/** False if something stays. On Windows, a daemon that the check started may hold a file. */
export function discard(location: DiskPath): boolean {
  try {
    removeFolder(location);
    return true;
  } catch {
    return false;
  }
}

/** Follows no link. It is quicker than `rmSync`, which asks for the stat of every file. */
function removeFolder(location: DiskPath): void {
  const folders = lstatSync(location, { throwIfNoEntry: false })?.isDirectory() ? [location] : [];
  for (const folder of folders) {
    // Go's module cache and Bazel leave folders that are read-only.
    chmodSync(systemPath(folder), 0o700);
    for (const { name, kind } of readEntries(folder)) {
      if (kind === "folder") folders.push(`${folder}/${name}`);
      else unlinkSync(systemPath(`${folder}/${name}`));
    }
  }
  for (const folder of folders.reverse()) rmdirSync(systemPath(folder));
  rmSync(location, { force: true });
}

/** Words a failed system call as a failure to copy. Any other error stays as it is. */
export function copyFailure(error: unknown): unknown {
  if (systemCode(error) === undefined || (error as Error).name === "AbortError") return error;
  const { cause, cure } = diagnoseWrite(error);
  const message = `Cannot make a clean copy in ${tmpdir()}: ${cause}. ${cure}, or set TMPDIR to another folder.`;
  return new CheckpointError("write-failed", message, { cause: error });
}
