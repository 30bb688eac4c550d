import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { readIfPresent } from "../support/files.ts";
import { CacheTable } from "./cache-table.ts";
import type { InputFile } from "./hasher.ts";
import { isSameStamp, type Stamp, settlesAt } from "./stamp.ts";

export type HashedStamp = Stamp & { hash: string };

// Rough costs in bytes hashed, to tell whether saving would win back its own time.
const COST_OF_OPENING = 16_000;
const COST_OF_SAVING_A_ROW = 1_500;

/** Hashes that still hold as long as size, mtime, ctime and inode all do. */
export class StatCache {
  readonly #saved: CacheTable | undefined;
  readonly #fresh = new Map<string, InputFile>();
  #freshCost = 0;

  /** With no file, it knows only what this process has read. */
  constructor(file?: string) {
    this.#saved = file === undefined ? undefined : loadTable(file);
  }

  get size(): number {
    return (this.#saved?.size ?? 0) + this.#fresh.size;
  }

  static keyOf(path: string, normalizesEol: boolean): string {
    return normalizesEol ? `${path}//lf` : path;
  }

  /** What this process has read. A second scan shares it, rather than holding a copy. */
  readHere(key: string, stamp: Stamp): InputFile | undefined {
    const file = this.#fresh.size > 0 ? this.#fresh.get(key) : undefined;
    return file && isSameStamp(file, stamp) ? file : undefined;
  }

  savedHash(key: string, stamp: Stamp): string | undefined {
    return this.#saved?.hashOf(key, stamp);
  }

  /** `readAt` is no later than the moment at which the file was opened. */
  remember(key: string, file: InputFile, readAt: number): void {
    if (settlesAt(file) > readAt) return;
    this.#fresh.set(key, file);
    this.#freshCost += COST_OF_OPENING + file.size;
  }

  /** Best effort: a cache that cannot be written only costs time. */
  save(file: string, root: string): void {
    if (this.#freshCost <= COST_OF_SAVING_A_ROW * (this.#saved?.size ?? 0)) return;
    const temporary = `${file}.${process.pid}`;
    try {
      const older = this.#saved ?? loadTable(file);
      const stillExists = (key: string): boolean =>
        existsSync(resolve(root, key.split("//")[0] ?? ""));
      writeFileSync(temporary, CacheTable.merge(older, this.#fresh, stillExists), { flag: "wx" });
      renameSync(temporary, file);
    } catch {
      try {
        rmSync(temporary, { force: true });
      } catch {
        // The folder is read-only, so nothing was made.
      }
    }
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
