import { lstatSync } from "node:fs";
import { sha256 } from "../support/digest.ts";
import { causeOf, isAbsent } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { encodeName, systemPath } from "../support/raw-names.ts";
import type { FileType, InputFile } from "./input-file.ts";
import { isWorthAThread, readInParallel } from "./parallel/second-thread.ts";
import type { SharedReadings } from "./parallel/shared-readings.ts";
import {
  checksumOfFile,
  type FileReading,
  type FileStats,
  hashAnyFile,
  hashSmallFile,
} from "./read-file.ts";
import { type Hashed, Readings, type Source } from "./readings.ts";
import { linkText } from "./resolve.ts";
import { StatCache } from "./stat-cache.ts";
import type { Unreadable } from "./unreadable.ts";

export interface ScanObserver {
  onProgress?: ((done: number, total: number) => void) | undefined;
  /** Hashing throws the signal's reason soon after it aborts. */
  signal?: AbortSignal | undefined;
}

export interface WrittenBytes {
  hash: string;
  checksum: number;
  bytes: number;
}

/** One list of files that is being hashed. */
interface Batch {
  normalizesEol: boolean;
  /** With a cold cache, files are read straight away: a stat before each would be wasted. */
  expectsCacheHits: boolean;
  startedAt: number;
  worker: SharedReadings | undefined;
}

const OWNER_MAY_EXECUTE = 0o100;
const PAUSE_EVERY_MS = 50;
const FILES_BETWEEN_CLOCK_CHECKS = 256;

/** Reads each file once, however many tasks count it. */
export class Hasher {
  readonly #cache: StatCache;
  readonly #observer: ScanObserver;
  readonly #readings = { exact: new Readings(), lf: new Readings() };
  #queue: Promise<unknown> = Promise.resolve();
  #pausedAt = Date.now();
  #progress = { done: 0, total: 0 };

  constructor(cache = new StatCache(), observer: ScanObserver = {}) {
    this.#cache = cache;
    this.#observer = observer;
  }

  /** A file that has gone since it was listed is left out. */
  hashAll(sources: readonly Source[], normalizesEol: boolean): Promise<Hashed> {
    // Lists are queued, so that a file which is in two of them is read only once.
    const result = this.#queue.then(() => this.#hashBatch(sources, normalizesEol));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Hashes a tool or a log, if it exists. `path` is its key in the cache. */
  async hashOne(
    location: DiskPath,
    path: string = location,
  ): Promise<InputFile | Unreadable | undefined> {
    const source: Source = { path, location, kind: "file", isExecutable: undefined };
    const { files, unreadable } = await this.hashAll([source], false);
    return files[0] ?? unreadable[0];
  }

  /**
   * For a file that this process hashed while writing it. If it reads back with the same checksum,
   * `hashOne` gives that hash. Otherwise `hashOne` reads it, and so finds what is wrong.
   */
  async readBack(location: DiskPath, path: string, written: WrittenBytes): Promise<void> {
    const readAt = Date.now();
    const found = await checksumOfFile(location, this.#pause).catch(() => undefined);
    if (found?.checksum !== written.checksum || found.stats.size !== written.bytes) return;
    const source: Source = { path, location, kind: "file", isExecutable: undefined };
    this.#cache.remember(path, inputFile(source, found.stats, written.hash), readAt);
  }

  async #hashBatch(sources: readonly Source[], normalizesEol: boolean): Promise<Hashed> {
    const readings = normalizesEol ? this.#readings.lf : this.#readings.exact;
    const unread = readings.lacking(sources);
    const batch = this.#beginBatch(unread, normalizesEol);
    const progress = { done: 0, total: unread.length };
    this.#progress = progress;

    for (const source of unread) {
      try {
        const file = this.#readQuickly(source, progress.done, batch);
        readings.add(source, file ?? (await this.#readInChunks(source, batch)));
      } catch (error) {
        this.#observer.signal?.throwIfAborted();
        readings.add(
          source,
          isAbsent(error) ? "gone" : { path: source.path, cause: causeOf(error) },
        );
      }
      if (++progress.done % FILES_BETWEEN_CLOCK_CHECKS === 0) await this.#pause();
    }
    return readings.of(sources);
  }

  #beginBatch(sources: readonly Source[], normalizesEol: boolean): Batch {
    const expectsCacheHits = this.#cache.size > sources.length / 4;
    const batch = { normalizesEol, expectsCacheHits, startedAt: Date.now(), worker: undefined };
    if (!isWorthAThread(sources.length, !expectsCacheHits)) return batch;

    return {
      ...batch,
      worker: readInParallel(sources, { hashes: !expectsCacheHits, normalizesEol }),
    };
  }

  /** From the cache, the worker or one read. Returns nothing for a file that is too large for that. */
  #readQuickly(source: Source, row: number, batch: Batch): InputFile | undefined {
    const fromWorker = batch.worker?.advanceTo(row);
    if (source.kind !== "file") return describeWithoutOpening(source);

    if (batch.expectsCacheHits) {
      const stats = fromWorker ?? lstatSync(systemPath(source.location));
      const key = StatCache.keyOf(source.path, batch.normalizesEol);
      const known = this.#cache.readByThisProcess(key, stats);
      if (known?.type === typeOf(source, stats)) return known;
      const hash = this.#cache.savedHash(key, stats);
      if (hash !== undefined) return inputFile(source, stats, hash);
    } else if (fromWorker && batch.worker) {
      return this.#remember(source, { stats: fromWorker, hash: batch.worker.hashIn(row) }, batch);
    }
    const reading = hashSmallFile(source.location, batch.normalizesEol);
    return reading && this.#remember(source, reading, batch);
  }

  async #readInChunks(source: Source, batch: Batch): Promise<InputFile> {
    const reading = await hashAnyFile(source.location, batch.normalizesEol, this.#pause);
    return this.#remember(source, reading, batch);
  }

  #remember(source: Source, { stats, hash }: FileReading, batch: Batch): InputFile {
    const file = inputFile(source, stats, hash);
    this.#cache.remember(StatCache.keyOf(source.path, batch.normalizesEol), file, batch.startedAt);
    return file;
  }

  /** Reading is synchronous for speed; this lets progress, signals and other tasks through. */
  readonly #pause = (): Promise<void> | undefined => {
    if (Date.now() - this.#pausedAt < PAUSE_EVERY_MS) return undefined;
    this.#observer.onProgress?.(this.#progress.done, this.#progress.total);
    return new Promise((resolve) => setImmediate(resolve)).then(() => {
      this.#pausedAt = Date.now();
      this.#observer.signal?.throwIfAborted();
    });
  };
}

/** A link counts by its text, and a special file by what it is. */
function describeWithoutOpening(source: Source): InputFile {
  const stats = lstatSync(systemPath(source.location));
  if (source.kind === "link") return inputFile(source, stats, sha256(encodeName(linkText(source))));
  if (stats.isFIFO()) return inputFile(source, stats, sha256("fifo"));
  return inputFile(source, stats, sha256(stats.isSocket() ? "socket" : "device"));
}

function inputFile(source: Source, stats: FileStats, hash: string): InputFile {
  const { size, mtimeMs, ctimeMs, ino } = stats;
  return {
    path: source.path,
    source,
    type: typeOf(source, stats),
    hash,
    size,
    mtimeMs,
    ctimeMs,
    ino,
  };
}

function typeOf({ kind, isExecutable }: Source, { mode }: FileStats): FileType {
  if (kind === "link") return "l";
  if (kind === "special") return "s";
  return (isExecutable ?? (mode & OWNER_MAY_EXECUTE) !== 0) ? "x" : "f";
}
