import { lstatSync, type Stats } from "node:fs";
import { sha256 } from "../support/digest.ts";
import { causeOf, isAbsent } from "../support/errors.ts";
import { encodeName, systemPath } from "../support/raw-names.ts";
import { hashFile } from "./read-file.ts";
import { linkText } from "./resolve.ts";
import type { Unreadable } from "./select.ts";
import type { Stamp } from "./stamp.ts";
import { StatCache } from "./stat-cache.ts";
import type { TreeNode } from "./tree.ts";

/** File, executable file, link, or special file. */
export type FileType = "f" | "x" | "l" | "s";

export interface InputFile extends Stamp {
  path: string;
  location: string;
  type: FileType;
  hash: string;
}

export interface Watcher {
  onProgress?: ((done: number, total: number) => void) | undefined;
  /** Hashing throws the signal's reason soon after it aborts. */
  signal?: AbortSignal | undefined;
}

type Source = Pick<TreeNode, "path" | "location" | "kind" | "isExecutable">;
type Reading = InputFile | Unreadable | "gone";

const PAUSE_EVERY_MS = 50;
const FILES_BETWEEN_CLOCK_CHECKS = 256;

/** Reads each file once, however many tasks count it. */
export class Hasher {
  readonly #cache: StatCache;
  readonly #watcher: Watcher;
  readonly #readings = { exact: new Map<Source, Reading>(), lf: new Map<Source, Reading>() };
  #queue: Promise<unknown> = Promise.resolve();
  #pausedAt = Date.now();
  #turnStartedAt = 0;
  #progress = { done: 0, total: 0 };

  constructor(cache: StatCache, watcher: Watcher = {}) {
    this.#cache = cache;
    this.#watcher = watcher;
  }

  /** A file that has gone since it was listed is left out. */
  hashAll(
    sources: readonly Source[],
    normalizesEol: boolean,
  ): Promise<{ files: InputFile[]; unreadable: Unreadable[] }> {
    // One list at a time, so that the next finds this one's readings.
    const result = this.#queue.then(() => this.#hashInTurn(sources, normalizesEol));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** For what is no input file: a tool or a log. Nothing if it is absent. */
  async hashOne(path: string, location: string): Promise<InputFile | Unreadable | undefined> {
    const source: Source = { path, location, kind: "file", isExecutable: undefined };
    const { files, unreadable } = await this.hashAll([source], false);
    return files[0] ?? unreadable[0];
  }

  async #hashInTurn(
    sources: readonly Source[],
    normalizesEol: boolean,
  ): Promise<{ files: InputFile[]; unreadable: Unreadable[] }> {
    const readings = normalizesEol ? this.#readings.lf : this.#readings.exact;
    const files: InputFile[] = [];
    const unreadable: Unreadable[] = [];
    const mayBeCached = !this.#cache.isEmpty;
    this.#progress = { done: 0, total: sources.length };
    this.#turnStartedAt = Date.now();

    for (const source of sources) {
      let reading = readings.get(source);
      if (reading === undefined) {
        const key = StatCache.keyOf(source.path, normalizesEol);
        try {
          const needsLook = mayBeCached || source.kind !== "file";
          reading =
            (needsLook ? this.#withoutOpening(source, key) : undefined) ??
            (await this.#read(source, key, normalizesEol));
        } catch (error) {
          this.#watcher.signal?.throwIfAborted();
          reading = isAbsent(error) ? "gone" : { path: source.path, cause: causeOf(error) };
        }
        readings.set(source, reading);
      }
      if (reading !== "gone") {
        if ("hash" in reading) files.push(reading);
        else unreadable.push(reading);
      }
      if (++this.#progress.done % FILES_BETWEEN_CLOCK_CHECKS === 0) await this.#pause();
    }
    return { files, unreadable };
  }

  #withoutOpening(source: Source, key: string): InputFile | undefined {
    const stats = lstatSync(systemPath(source.location));
    if (source.kind === "link")
      return inputFile(source, stats, sha256(encodeName(linkText(source))));
    if (source.kind === "special") return inputFile(source, stats, sha256(specialKind(stats)));
    const hash = this.#cache.hashOf(key, stats);
    return hash === undefined ? undefined : inputFile(source, stats, hash);
  }

  async #read(source: Source, key: string, normalizesEol: boolean): Promise<InputFile> {
    const { stats, hash } = await hashFile(source.location, normalizesEol, this.#pause);
    const file = inputFile(source, stats, hash);
    this.#cache.remember(key, file, this.#turnStartedAt);
    return file;
  }

  /** Reading is synchronous for speed; this lets progress, signals and other tasks through. */
  readonly #pause = (): Promise<void> | undefined => {
    if (Date.now() - this.#pausedAt < PAUSE_EVERY_MS) return undefined;
    this.#watcher.onProgress?.(this.#progress.done, this.#progress.total);
    return new Promise((resolve) => setImmediate(resolve)).then(() => {
      this.#pausedAt = Date.now();
      this.#watcher.signal?.throwIfAborted();
    });
  };
}

function inputFile(source: Source, stats: Stats, hash: string): InputFile {
  const { size, mtimeMs, ctimeMs, ino } = stats;
  const { path, location } = source;
  return { path, location, type: typeOf(source, stats), hash, size, mtimeMs, ctimeMs, ino };
}

function typeOf({ kind, isExecutable }: Source, { mode }: Stats): FileType {
  if (kind === "link") return "l";
  if (kind === "special") return "s";
  return (isExecutable ?? (mode & 0o100) !== 0) ? "x" : "f";
}

function specialKind(stats: Stats): string {
  if (stats.isFIFO()) return "fifo";
  return stats.isSocket() ? "socket" : "device";
}
