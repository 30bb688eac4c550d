import type { FileStats } from "../read-file.ts";

const NUMBERS_A_ROW = 5;
const HASH_BYTES = 32;
const [MAIN_AT, WORKER_AT] = [0, 1];
const HEADER_BYTES = 8;

/** A range of a list for the worker thread to do. */
export interface Assignment {
  rows: number;
  firstRow: number;
  /** Joined by NUL. What is not a regular file is an empty string, and is skipped. */
  locations: string;
  /** Whether to read the files, or only to stat them. */
  hashes: boolean;
  normalizesEol: boolean;
  memory: SharedArrayBuffer;
}

/**
 * A row for each file of a list, in memory that two threads share. The main thread works from the
 * top and the worker from the bottom, until they meet. Neither ever waits for the other.
 */
export class SharedReadings {
  readonly memory: SharedArrayBuffer;
  readonly #positions: Int32Array;
  readonly #numbers: Float64Array;
  readonly #hashes: Buffer;

  constructor(rows: number, memory?: SharedArrayBuffer) {
    const hashesAt = HEADER_BYTES + rows * NUMBERS_A_ROW * Float64Array.BYTES_PER_ELEMENT;
    this.memory = memory ?? new SharedArrayBuffer(hashesAt + rows * HASH_BYTES);
    this.#positions = new Int32Array(this.memory, 0, 2);
    this.#numbers = new Float64Array(this.memory, HEADER_BYTES, rows * NUMBERS_A_ROW);
    this.#hashes = Buffer.from(this.memory, hashesAt);
    if (!memory) Atomics.store(this.#positions, WORKER_AT, rows);
  }

  isLeftForWorker(row: number): boolean {
    return row > Atomics.load(this.#positions, MAIN_AT);
  }

  /** Publishes a row, after every row below it. Without `stats`, it is left to the main thread. */
  put(row: number, stats?: FileStats, hash?: string): void {
    if (stats) {
      this.#numbers.set(
        [stats.mode, stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino],
        row * NUMBERS_A_ROW,
      );
    }
    if (hash) this.#hashes.write(hash, row * HASH_BYTES, "hex");
    Atomics.store(this.#positions, WORKER_AT, row);
  }

  /** Moves the main thread to `row`, and returns what the worker has found there. */
  advanceTo(row: number): FileStats | undefined {
    Atomics.store(this.#positions, MAIN_AT, row);
    if (row < Atomics.load(this.#positions, WORKER_AT)) return undefined;
    const at = (column: number): number => this.#numbers[row * NUMBERS_A_ROW + column] ?? 0;
    // A mode holds the file's type, so it is zero only in a row that was never filled.
    if (at(0) === 0) return undefined;
    return { mode: at(0), size: at(1), mtimeMs: at(2), ctimeMs: at(3), ino: at(4) };
  }

  hashIn(row: number): string {
    return this.#hashes.toString("hex", row * HASH_BYTES, (row + 1) * HASH_BYTES);
  }
}
