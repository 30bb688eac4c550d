import { existsSync, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { readIfPresent } from "../support/files.ts";
import { KeyOrder } from "../support/key-order.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import { CacheTable } from "./cache-table.ts";
import type { InputFile } from "./input-file.ts";
import { isSameStamp, type Stamp, settlesAt } from "./stamp.ts";

// Rough costs in bytes hashed, to tell whether saving would win back its own time.
const COST_OF_OPENING = 16_000;
const COST_OF_SAVING_A_ROW = 1_500;

/** Hashes that still hold as long as size, mtime, ctime and inode all do. */
export class StatCache {
  /** False for `run` and `verify`, which believe only what they have read themselves. */
  readonly trustsSaved: boolean;
  readonly #saved: CacheTable | undefined;
  readonly #freshKeys = new KeyOrder<string>();
  readonly #fresh: InputFile[] = [];
  #unsavedCost = 0;
  #rowsInFile: number;

  /** With no file, it knows only what this process has read. */
  constructor(file?: string) {
    this.trustsSaved = file !== undefined;
    this.#saved = file === undefined ? undefined : loadTable(file);
    this.#rowsInFile = this.#saved?.size ?? 0;
  }

  get size(): number {
    return (this.#saved?.size ?? 0) + this.#fresh.length;
  }

  static keyOf(path: RootPath, normalizesEol: boolean): string {
    return normalizesEol ? `${path}//lf` : path;
  }

  /** A file that this process has read. A second scan reuses the object, to save memory. */
  readByThisProcess(key: string, stamp: Stamp): InputFile | undefined {
    const row = this.#fresh.length > 0 ? this.#freshKeys.rowOf(key) : undefined;
    const file = row === undefined ? undefined : this.#fresh[row];
    return file && isSameStamp(file, stamp) ? file : undefined;
  }

  savedHash(key: string, stamp: Stamp): string | undefined {
    return this.#saved?.hashOf(key, stamp);
  }

  /** `readAt` is no later than the moment at which the file was opened. */
  remember(key: string, file: InputFile, readAt: number): void {
    if (settlesAt(file) > readAt) return;
    this.#fresh[this.#freshKeys.place(key)] = file;
    this.#unsavedCost += COST_OF_OPENING + file.size;
  }

  /** Best effort: a cache that cannot be written only costs time. */
  save(file: string, root: DiskPath): void {
    if (this.#unsavedCost <= COST_OF_SAVING_A_ROW * this.#rowsInFile) return;
    const temporary = `${file}.${process.pid}`;
    try {
      const older = this.#saved ?? this.#loadIfLarger(file);
      const stillExists = (key: string): boolean =>
        existsSync(resolve(root, key.split("//")[0] ?? ""));
      const fresh = { keys: this.#freshKeys.keys, files: this.#fresh };
      writeFileSync(temporary, CacheTable.merge(older, fresh, stillExists), { flag: "wx" });
      renameSync(temporary, file);
      this.#unsavedCost = 0;
      this.#rowsInFile = Math.max(older?.size ?? 0, this.#fresh.length);
    } catch {
      try {
        rmSync(temporary, { force: true });
      } catch {
        // The folder is read-only, so nothing was made.
      }
    }
  }

  /** If this process has read nearly every file, the saved table adds too little to be worth loading. */
  #loadIfLarger(file: string): CacheTable | undefined {
    const size = lstatSync(file, { throwIfNoEntry: false })?.size ?? 0;
    const isLarger = size > CacheTable.roughSize(this.#freshKeys.keys) * 1.05;
    return isLarger ? loadTable(file) : undefined;
  }
}

function loadTable(file: string): CacheTable | undefined {
  try {
    const bytes = readIfPresent(file);
    return bytes && CacheTable.parse(bytes);
  } catch {
    return undefined;
  }
}
