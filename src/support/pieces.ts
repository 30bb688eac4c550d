import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { READ_WITHOUT_FOLLOWING } from "./files.ts";
import type { DiskPath } from "./paths.ts";

// For a large file that is read and written over and over, and kept in pieces. A new buffer for all
// of it each time would count as outside memory, and make V8 collect its whole heap again and again.

const CHUNK_BYTES = 64 * 1024;
const joined = Buffer.allocUnsafeSlow(CHUNK_BYTES);
const fromDisk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** The same bytes in chunks of a useful size. Each is overwritten by the next, so use it at once. */
export function* chunksOf(pieces: readonly Buffer[]): Generator<Buffer> {
  let filled = 0;
  for (const piece of pieces) {
    for (let copied = 0; copied < piece.length; ) {
      const length = piece.copy(joined, filled, copied);
      copied += length;
      filled += length;
      if (filled < CHUNK_BYTES) continue;
      yield joined;
      filled = 0;
    }
  }
  yield joined.subarray(0, filled);
}

/** Whether a regular file is there, with exactly these bytes. */
export function holdsExactly(location: DiskPath, pieces: readonly Buffer[]): boolean {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(location, READ_WITHOUT_FOLLOWING);
    if (!fstatSync(descriptor).isFile()) return false;
    for (const chunk of chunksOf(pieces)) {
      // The last chunk is never full, so this also finds bytes that follow it.
      const length = readSync(descriptor, fromDisk, 0, CHUNK_BYTES, null);
      if (!chunk.equals(fromDisk.subarray(0, length))) return false;
    }
    return true;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
