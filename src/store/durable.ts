import { randomInt } from "node:crypto";
import { chmod, lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { flushFolder, renameWithRetries, retryWhileBusy } from "../platform/index.ts";
import { CheckpointError } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { diagnoseWrite } from "../support/write-errors.ts";

const OWNER_MAY_WRITE = 0o200;

/** A function gives the content in pieces, and again for each try. */
export type Content = string | Uint8Array | (() => Iterable<string>);

/**
 * Replaces the file at `location`, creating its folder if need be. After a crash or a failure it holds
 * the old bytes or the new ones, whole. A crash may leave `<path>.<digits>` behind.
 */
export async function writeDurably(location: DiskPath, data: Content): Promise<void> {
  try {
    await mkdir(dirname(location), { recursive: true });
    const old = await lstat(location).catch(() => undefined);
    if (old?.isSymbolicLink()) await replaceLink(location, data);
    else await retryWhileBusy(() => replaceFile(location, data, old?.mode));
  } catch (error) {
    throw writeFailure(location, error);
  }
  await syncFolder(dirname(location));
}

async function replaceFile(location: DiskPath, data: Content, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  // The library overlooks a short write, and so installs half a file when the disk fills up.
  // It gets nothing to write; we fill its temporary file, and it syncs and renames that.
  await writeFileAtomic(location, "", {
    tmpfileCreated: async (temporary) => {
      const isReadOnly = mode !== undefined && (mode & OWNER_MAY_WRITE) === 0;
      if (isReadOnly) await chmod(temporary, mode | OWNER_MAY_WRITE);
      await writeFile(temporary, typeof data === "function" ? data() : data);
    },
  });
}

/** The library would write to wherever the link leads; a rename replaces the link itself. */
async function replaceLink(location: DiskPath, data: Content): Promise<void> {
  const sibling = `${location}.${randomInt(2 ** 32)}`;
  try {
    await replaceFile(sibling, data);
    await renameWithRetries(sibling, location);
  } finally {
    await rm(sibling, { force: true });
  }
}

/** Makes the names in the folder at `location` survive a power cut, where the system can. */
export async function syncFolder(location: DiskPath): Promise<void> {
  try {
    await flushFolder(location);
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
