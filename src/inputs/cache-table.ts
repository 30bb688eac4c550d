import { sha256 } from "../support/digest.ts";
import type { Stamp } from "./stamp.ts";
import type { HashedStamp } from "./stat-cache.ts";

// The file: a tag, the checksum of the rest, the row count now and at the last sweep, four doubles
// a row, 32 bytes of hash a row, and the keys joined by NUL. Columns load without a parser.
const TAG = "stat-v1\n";
const COUNTS_AT = TAG.length + 64;
const STAMPS_AT = COUNTS_AT + 8;
const STAMP_BYTES = 32;
const HASH_BYTES = 32;
const SEARCHES_BEFORE_INDEXING = 16;

/** The saved form of the stat cache. */
export class CacheTable {
  readonly size: number;
  readonly #sizeAtSweep: number;
  readonly #stamps: DataView;
  readonly #hashes: string;
  readonly #keys: string[];
  #rowsByKey: Map<string, number> | undefined;
  #nextRow = 0;
  #searches = 0;

  static parse(bytes: Buffer): CacheTable | undefined {
    const expected = TAG + sha256(bytes.subarray(COUNTS_AT));
    return bytes.toString("latin1", 0, COUNTS_AT) === expected ? new CacheTable(bytes) : undefined;
  }

  private constructor(bytes: Buffer) {
    this.size = bytes.readUInt32LE(COUNTS_AT);
    this.#sizeAtSweep = bytes.readUInt32LE(COUNTS_AT + 4);
    const hashesAt = STAMPS_AT + this.size * STAMP_BYTES;
    const keysAt = hashesAt + this.size * HASH_BYTES;
    // A copy, so that the rest of the file's bytes can be freed.
    this.#stamps = new DataView(new Uint8Array(bytes.subarray(STAMPS_AT, hashesAt)).buffer);
    this.#hashes = bytes.toString("hex", hashesAt, keysAt);
    this.#keys = bytes.toString("utf8", keysAt).split("\0");
  }

  hashOf(key: string, stamp: Stamp): string | undefined {
    const row = this.#rowOf(key);
    if (row === undefined) return undefined;
    const isSame =
      this.#column(row, 0) === stamp.size &&
      this.#column(row, 1) === stamp.mtimeMs &&
      this.#column(row, 2) === stamp.ctimeMs &&
      this.#column(row, 3) === stamp.ino;
    return isSame ? this.#hashIn(row) : undefined;
  }

  /** The bytes of `older` with `fresh` laid over it. Deleted files go once it has grown by half. */
  static merge(
    older: CacheTable | undefined,
    fresh: ReadonlyMap<string, HashedStamp>,
    stillExists: (key: string) => boolean,
  ): Buffer {
    if (!older) return serialize(fresh, fresh.size);
    const rows = new Map(older.#keys.map((key, row) => [key, fresh.get(key) ?? older.#row(row)]));
    for (const [key, file] of fresh) rows.set(key, file);
    if (rows.size <= older.#sizeAtSweep * 1.5) return serialize(rows, older.#sizeAtSweep);
    for (const key of rows.keys()) {
      if (!fresh.has(key) && !stillExists(key)) rows.delete(key);
    }
    return serialize(rows, rows.size);
  }

  /** Files are mostly asked for in the order in which they were saved, which needs no index. */
  #rowOf(key: string): number | undefined {
    if (this.#keys[this.#nextRow] === key) return this.#nextRow++;
    const row = this.#search(key);
    if (row !== undefined) this.#nextRow = row + 1;
    return row;
  }

  #search(key: string): number | undefined {
    if (++this.#searches > SEARCHES_BEFORE_INDEXING) {
      this.#rowsByKey ??= new Map(this.#keys.map((known, row) => [known, row]));
      return this.#rowsByKey.get(key);
    }
    const row = this.#keys.indexOf(key);
    return row < 0 ? undefined : row;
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

function serialize(rows: ReadonlyMap<string, HashedStamp>, sizeAtSweep: number): Buffer {
  const keys = [...rows.keys()].join("\0");
  const hashesAt = STAMPS_AT + rows.size * STAMP_BYTES;
  const keysAt = hashesAt + rows.size * HASH_BYTES;
  const bytes = Buffer.alloc(keysAt + Buffer.byteLength(keys));
  bytes.writeUInt32LE(rows.size, COUNTS_AT);
  bytes.writeUInt32LE(sizeAtSweep, COUNTS_AT + 4);
  let row = 0;
  for (const { size, mtimeMs, ctimeMs, ino, hash } of rows.values()) {
    const at = STAMPS_AT + row * STAMP_BYTES;
    bytes.writeDoubleLE(size, at);
    bytes.writeDoubleLE(mtimeMs, at + 8);
    bytes.writeDoubleLE(ctimeMs, at + 16);
    bytes.writeDoubleLE(ino, at + 24);
    bytes.write(hash, hashesAt + row++ * HASH_BYTES, "hex");
  }
  bytes.write(keys, keysAt);
  bytes.write(TAG + sha256(bytes.subarray(COUNTS_AT)), "latin1");
  return bytes;
}
