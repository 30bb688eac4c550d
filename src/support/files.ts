import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync } from "node:fs";
import { isAbsent } from "./errors.ts";
import type { DiskPath } from "./paths.ts";

/** Opening a FIFO must not wait for a writer. */
export const READ_WITHOUT_WAITING = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);
/** For files that may come from someone else, where a link could lead anywhere. */
export const READ_WITHOUT_FOLLOWING = READ_WITHOUT_WAITING | (constants.O_NOFOLLOW ?? 0);

/** The bytes of a regular file, or nothing if it is absent. Throws on any other obstacle. */
export function readIfPresent(
  location: DiskPath,
  { mostBytes = 2 ** 29, followLink = false } = {},
): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(location, followLink ? READ_WITHOUT_WAITING : READ_WITHOUT_FOLLOWING);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > mostBytes) throw new Error(`it is larger than ${mostBytes / 2 ** 20} MiB`);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** For files whose absence and damage mean the same to the caller. */
export function readJsonIfIntact(location: DiskPath): unknown {
  try {
    const bytes = readIfPresent(location);
    return bytes && JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}
