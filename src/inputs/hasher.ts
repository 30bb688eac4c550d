import { lstatSync } from "node:fs";
import { sha256 } from "../support/digest.ts";
import { causeOf, isAbsent } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { encodeName, systemPath } from "../support/raw-names.ts";
import type { FileType, InputFile } from "./input-file.ts";
import { isWorthAThread, readInParallel } from "./parallel/second-thread.ts";
import type { SharedReadings } from "./parallel/shared-readings.ts";
import { type FileReading, type FileStats, hashAnyFile, hashSmallFile } from "./read-file.ts";
import { type Hashed, Readings, type Source } from "./readings.ts";
import { linkText } from "./resolve.ts";
import { StatCache } from "./stat-cache.ts";
import type { Unreadable } from "./unreadable.ts";

export interface ScanObserver {
  onProgress?: ((done: number, total: number) => void) | undefined;
  /** Hashing throws the signal's reason soon after it aborts. */
  signal?: AbortSignal | undefined;
}

/** One list on its way through the hasher. */
interface Turn {
  normalizesEol: boolean;
  /** Otherwise a stat before each read would be wasted. */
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
    // One list at a time, so that the next finds this one's readings.
    const result = this.#queue.then(() => this.#hashInTurn(sources, normalizesEol));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** For what is no input file: a tool or a log. Nothing if it is absent. `path` is its key in the cache. */
  async hashOne(
    location: DiskPath,
    path: string = location,
  ): Promise<InputFile | Unreadable | undefined> {
    const source: Source = { path, location, kind: "file", isExecutable: undefined };
    const { files, unreadable } = await this.hashAll([source], false);
    return files[0] ?? unreadable[0];
  }

  async #hashInTurn(sources: readonly Source[], normalizesEol: boolean): Promise<Hashed> {
    const readings = normalizesEol ? this.#readings.lf : this.#readings.exact;
    const unread = readings.lacking(sources);
    const turn = this.#beginTurn(unread, normalizesEol);
    const progress = { done: 0, total: unread.length };
    this.#progress = progress;

    for (const source of unread) {
      try {
        const file = this.#readAtOnce(source, progress.done, turn);
        readings.add(source, file ?? (await this.#readSlowly(source, turn)));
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

  #beginTurn(sources: readonly Source[], normalizesEol: boolean): Turn {
    const expectsCacheHits = this.#cache.size > sources.length / 4;
    const turn = { normalizesEol, expectsCacheHits, startedAt: Date.now(), worker: undefined };
    if (!isWorthAThread(sources.length)) return turn;

    return {
      ...turn,
      worker: readInParallel(sources, { hashes: !expectsCacheHits, normalizesEol }),
    };
  }

  /** Nothing for a file that takes long enough to need pauses. */
  #readAtOnce(source: Source, row: number, turn: Turn): InputFile | undefined {
    const fromWorker = turn.worker?.advanceTo(row);
    if (source.kind !== "file") return describeWithoutOpening(source);

    if (turn.expectsCacheHits) {
      const stats = fromWorker ?? lstatSync(systemPath(source.location));
      const key = StatCache.keyOf(source.path, turn.normalizesEol);
      const known = this.#cache.readHere(key, stats);
      if (known?.type === typeOf(source, stats)) return known;
      const hash = this.#cache.savedHash(key, stats);
      if (hash !== undefined) return inputFile(source, stats, hash);
    } else if (fromWorker && turn.worker) {
      return this.#remember(source, { stats: fromWorker, hash: turn.worker.hashIn(row) }, turn);
    }
    const reading = hashSmallFile(source.location, turn.normalizesEol);
    return reading && this.#remember(source, reading, turn);
  }

  async #readSlowly(source: Source, turn: Turn): Promise<InputFile> {
    const reading = await hashAnyFile(source.location, turn.normalizesEol, this.#pause);
    return this.#remember(source, reading, turn);
  }

  #remember(source: Source, { stats, hash }: FileReading, turn: Turn): InputFile {
    const file = inputFile(source, stats, hash);
    this.#cache.remember(StatCache.keyOf(source.path, turn.normalizesEol), file, turn.startedAt);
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
