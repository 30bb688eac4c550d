import { sha256 } from "../support/digest.ts";
import { KeyOrder } from "../support/key-order.ts";
import type { HashedStamp, Stamp } from "./stamp.ts";

// The file: a tag, the checksum of the rest, the row count now and at the last sweep, four doubles
// a row, 32 bytes of hash a row, and the keys joined by NUL. Columns load without a parser.
const TAG = "stat-v1\n";
const COUNTS_AT = TAG.length + 64;
const STAMPS_AT = COUNTS_AT + 8;
const STAMP_BYTES = 32;
const HASH_BYTES = 32;

/** `files[n]` belongs to `keys[n]`. */
interface Rows {
  keys: string[];
  files: HashedStamp[];
}

/** The saved form of the stat cache. */
export class CacheTable {
  readonly size: number;
  readonly #sizeAtSweep: number;
  readonly #stamps: DataView;
  readonly #hashes: string;
  readonly #order: KeyOrder<string>;

  static parse(bytes: Buffer): CacheTable | undefined {
    const expected = TAG + sha256(bytes.subarray(COUNTS_AT));
    return bytes.toString("latin1", 0, COUNTS_AT) === expected ? new CacheTable(bytes) : undefined;
  }

  static roughSize(keys: readonly string[]): number {
    return keys.reduce((sum, key) => sum + STAMP_BYTES + HASH_BYTES + key.length + 1, STAMPS_AT);
  }

  private constructor(bytes: Buffer) {
    this.size = bytes.readUInt32LE(COUNTS_AT);
    this.#sizeAtSweep = bytes.readUInt32LE(COUNTS_AT + 4);
    const hashesAt = STAMPS_AT + this.size * STAMP_BYTES;
    const keysAt = hashesAt + this.size * HASH_BYTES;
    // A copy, so that the rest of the file's bytes can be freed.
    this.#stamps = new DataView(new Uint8Array(bytes.subarray(STAMPS_AT, hashesAt)).buffer);
    this.#hashes = bytes.toString("hex", hashesAt, keysAt);
    this.#order = new KeyOrder(bytes.toString("utf8", keysAt).split("\0"));
  }

  hashOf(key: string, stamp: Stamp): string | undefined {
    const row = this.#order.rowOf(key);
    if (row === undefined) return undefined;
    const isSame =
      this.#column(row, 0) === stamp.size &&
      this.#column(row, 1) === stamp.mtimeMs &&
      this.#column(row, 2) === stamp.ctimeMs &&
      this.#column(row, 3) === stamp.ino;
    return isSame ? this.#hashIn(row) : undefined;
  }

  /** `older` updated with `fresh`. Rows of deleted files are swept out when it has grown by half. */
  static merge(
    older: CacheTable | undefined,
    fresh: Rows,
    stillExists: (key: string) => boolean,
  ): Buffer {
    if (!older) return serialize(fresh, fresh.keys.length);
    const keys = [...older.#order.keys];
    const files = new Array<HashedStamp | undefined>(older.size).fill(undefined);
    for (const [freshRow, key] of fresh.keys.entries()) {
      files[older.#order.rowOf(key) ?? keys.push(key) - 1] = fresh.files[freshRow];
    }

    const isDueForSweep = keys.length > older.#sizeAtSweep * 1.5;
    const kept: Rows = { keys: [], files: [] };
    for (const [row, key] of keys.entries()) {
      if (isDueForSweep && !files[row] && !stillExists(key)) continue;
      kept.keys.push(key);
      kept.files.push(files[row] ?? older.#row(row));
    }
    return serialize(kept, isDueForSweep ? kept.keys.length : older.#sizeAtSweep);
  }

  #row(row: number): HashedStamp {
    return {
      size: this.#column(row, 0),
      mtimeMs: this.#column(row, 1),
      ctimeMs: this.#column(row, 2),
      ino: this.#column(row, 3),
      hash: this.#hashIn(row),
    };
  }

  #column(row: number, column: number): number {
    return this.#stamps.getFloat64(row * STAMP_BYTES + column * 8, true);
  }

  #hashIn(row: number): string {
    return this.#hashes.slice(row * 2 * HASH_BYTES, (row + 1) * 2 * HASH_BYTES);
  }
}

function serialize({ keys, files }: Rows, sizeAtSweep: number): Buffer {
  const joinedKeys = keys.join("\0");
  const hashesAt = STAMPS_AT + keys.length * STAMP_BYTES;
  const keysAt = hashesAt + keys.length * HASH_BYTES;
  const bytes = Buffer.alloc(keysAt + Buffer.byteLength(joinedKeys));
  bytes.writeUInt32LE(keys.length, COUNTS_AT);
  bytes.writeUInt32LE(sizeAtSweep, COUNTS_AT + 4);
  let row = 0;
  for (const { size, mtimeMs, ctimeMs, ino, hash } of files) {
    const at = STAMPS_AT + row * STAMP_BYTES;
    bytes.writeDoubleLE(size, at);
    bytes.writeDoubleLE(mtimeMs, at + 8);
    bytes.writeDoubleLE(ctimeMs, at + 16);
    bytes.writeDoubleLE(ino, at + 24);
    bytes.write(hash, hashesAt + row++ * HASH_BYTES, "hex");
  }
  bytes.write(joinedKeys, keysAt);
  bytes.write(TAG + sha256(bytes.subarray(COUNTS_AT)), "latin1");
  return bytes;
}
