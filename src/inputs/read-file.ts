import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { sha256 } from "../support/digest.ts";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import { systemPath } from "../support/raw-names.ts";

const CHUNK_BYTES = 2 ** 20;
// Shared by all reads: each chunk is hashed before anything else can run.
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** As git does, take a file for binary if its first 8,000 bytes hold a NUL. */
export function looksLikeText(start: Buffer): boolean {
  return !start.subarray(0, 8000).includes(0);
}

/**
 * Hashes a regular file in flat memory. `stats` is taken before the first byte is read, so a write
 * meanwhile leaves a newer stamp on the file. `pause` is awaited between the chunks of a large one.
 */
export async function hashFile(
  location: string,
  normalizesEol: boolean,
  pause: () => Promise<void> | undefined,
): Promise<{ stats: Stats; hash: string }> {
  const descriptor = openSync(systemPath(location), READ_WITHOUT_FOLLOWING);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const next = (): Buffer => chunk.subarray(0, readSync(descriptor, chunk, 0, CHUNK_BYTES, null));
    let bytes = next();
    const dropsCarriageReturns = normalizesEol && looksLikeText(bytes);
    if (bytes.length === stats.size && !dropsCarriageReturns) return { stats, hash: sha256(bytes) };

    const hash = createHash("sha256");
    let heldBack = "";
    for (; bytes.length > 0; bytes = next()) {
      if (dropsCarriageReturns) {
        const text = (heldBack + bytes.toString("latin1")).replaceAll("\r\n", "\n");
        // Its line feed may be the first byte of the next chunk.
        heldBack = text.endsWith("\r") ? "\r" : "";
        hash.update(text.slice(0, text.length - heldBack.length), "latin1");
      } else {
        hash.update(bytes);
      }
      await pause();
    }
    return { stats, hash: hash.update(heldBack).digest("hex") };
  } finally {
    closeSync(descriptor);
  }
}
