import { randomInt } from "node:crypto";
import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { flushFolder, renameWithRetries, retryWhileBusy } from "../platform/index.ts";
import { CheckpointError } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { diagnoseWrite } from "../support/write-errors.ts";

const OWNER_MAY_WRITE = 0o200;

/** A function gives the content in pieces, and again for each try. */
export type Content = string | Uint8Array | (() => Iterable<string | Uint8Array>);

/**
 * Replaces the file at `location`, creating its folder if need be. After a crash or a failure it holds
 * the old bytes or the new ones, whole. A crash may leave `<path>.<digits>` behind.
 */
export async function writeDurably(location: DiskPath, data: Content): Promise<void> {
  try {
    mkdirSync(dirname(location), { recursive: true });
    const old = lstatSync(location, { throwIfNoEntry: false });
    if (old?.isSymbolicLink()) await replaceLink(location, data);
    else await retryWhileBusy(() => replaceFile(location, data, old?.mode));
  } catch (error) {
    throw writeFailure(location, error);
  }
  syncFolder(dirname(location));
}

async function replaceFile(location: DiskPath, data: Content, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  // The library overlooks a short write, and so installs half a file when the disk fills up.
  // It gets nothing to write; we fill its temporary file, and it syncs and renames that.
  await writeFileAtomic(location, "", {
    tmpfileCreated: (temporary) => {
      const isReadOnly = mode !== undefined && (mode & OWNER_MAY_WRITE) === 0;
      if (isReadOnly) chmodSync(temporary, mode | OWNER_MAY_WRITE);
      fill(temporary, typeof data === "function" ? data() : [data]);
    },
  });
}

function fill(location: DiskPath, pieces: Iterable<string | Uint8Array>): void {
  const descriptor = openSync(location, "w");
  try {
    for (const piece of pieces) writeFileSync(descriptor, piece);
  } finally {
    closeSync(descriptor);
  }
}

/** The library would write to wherever the link leads; a rename replaces the link itself. */
async function replaceLink(location: DiskPath, data: Content): Promise<void> {
  const sibling = `${location}.${randomInt(2 ** 32)}`;
  try {
    await replaceFile(sibling, data);
    await renameWithRetries(sibling, location);
  } finally {
    rmSync(sibling, { force: true });
  }
}

/** Makes the names in the folder at `location` survive a power cut, where the system can. */
export function syncFolder(location: DiskPath): void {
  try {
    flushFolder(location);
  } catch (error) {
    const { cause, cure } = diagnoseWrite(error);
    const message = `Cannot flush ${location} to the disk: ${cause}. ${cure}, then try again.`;
    throw new CheckpointError("write-failed", message, { cause: error });
  }
}

export function writeFailure(file: string, error: unknown): CheckpointError {
  if (error instanceof CheckpointError) return error;
  const { cause, cure } = diagnoseWrite(error);
  const message = `Cannot write ${file}: ${cause}. What was there before still stands. ${cure}, then try again.`;
  return new CheckpointError("write-failed", message, { cause: error });
}
