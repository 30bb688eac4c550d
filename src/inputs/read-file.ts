import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { crc32 } from "node:zlib";
import { sha256 } from "../support/digest.ts";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { systemPath } from "../support/raw-names.ts";
import type { Stamp } from "./stamp.ts";

const CHUNK_BYTES = 2 ** 20;
// Shared by all reads: each chunk is hashed before anything else can run.
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

export type FileStats = Stamp & { mode: number };

/** `stats` is taken before the first byte is read, so a write meanwhile leaves a newer stamp. */
export interface FileReading {
  stats: FileStats;
  hash: string;
}

/** Hashes a regular file with one read. Returns nothing if it is larger, or has CRLF to convert. */
export function hashSmallFile(location: DiskPath, normalizesEol: boolean): FileReading | undefined {
  const descriptor = openSync(systemPath(location), READ_WITHOUT_FOLLOWING);
  try {
    const stats = regularStats(descriptor);
    if (stats.size >= CHUNK_BYTES) return undefined;
    const bytes = nextChunk(descriptor);
    if (bytes.length !== stats.size) return undefined;
    const hasCrlf = normalizesEol && looksLikeText(bytes) && bytes.includes("\r\n");
    return hasCrlf ? undefined : { stats, hash: sha256(bytes) };
  } finally {
    closeSync(descriptor);
  }
}

/** Hashes a regular file of any size in flat memory, awaiting `pause` between its chunks. */
export async function hashAnyFile(
  location: DiskPath,
  normalizesEol: boolean,
  pause: () => Promise<void> | undefined,
): Promise<FileReading> {
  const descriptor = openSync(systemPath(location), READ_WITHOUT_FOLLOWING);
  try {
    const stats = regularStats(descriptor);
    const hash = createHash("sha256");
    let bytes = nextChunk(descriptor);
    const dropsCarriageReturns = normalizesEol && looksLikeText(bytes);
    let heldBack = "";
    for (; bytes.length > 0; bytes = nextChunk(descriptor)) {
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

/** The CRC-32 of a regular file, which takes a fraction of the time of its hash. */
export async function checksumOfFile(
  location: DiskPath,
  pause: () => Promise<void> | undefined,
): Promise<{ stats: FileStats; checksum: number }> {
  const descriptor = openSync(systemPath(location), READ_WITHOUT_FOLLOWING);
  try {
    const stats = regularStats(descriptor);
    let checksum = 0;
    for (let bytes = nextChunk(descriptor); bytes.length > 0; bytes = nextChunk(descriptor)) {
      checksum = crc32(bytes, checksum);
      await pause();
    }
    return { stats, checksum };
  } finally {
    closeSync(descriptor);
  }
}

function regularStats(descriptor: number): Stats {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  return stats;
}

function nextChunk(descriptor: number): Buffer {
  return chunk.subarray(0, readSync(descriptor, chunk, 0, CHUNK_BYTES, null));
}

/** As git does, take a file for binary if its first 8,000 bytes hold a NUL. */
function looksLikeText(start: Buffer): boolean {
  return !start.subarray(0, 8000).includes(0);
}
