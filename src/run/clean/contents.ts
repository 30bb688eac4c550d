import { mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { readEntries } from "../../inputs/folder-entries.ts";
import { childPath } from "../../inputs/tree.ts";
import type { Task } from "../../registry/types.ts";
import { isAbsent } from "../../support/errors.ts";
import type { DiskPath } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";
import { type CopyTarget, copyFiles, foldersAbove, type SourceFile } from "./source-files.ts";

/** What one task wrote into the copy. */
interface Products {
  files: string[];
  folders: string[];
  /** Where the files wait while a task runs that does not need this one. */
  storage: DiskPath;
  isInCopy: boolean;
}

/**
 * Gives each task that runs in one folder exactly its own files. Tasks that are joined by `needs`
 * share a folder because builds are tied to their path: CMake refuses a build tree that has moved.
 */
export class Contents {
  readonly #target: CopyTarget;
  readonly #storage: DiskPath;
  /** Paths that are there for every task. */
  readonly #fixed: ReadonlySet<string>;
  readonly #inputs = new Set<string>();
  readonly #products = new Map<Task, Products>();
  #folders = new Set<string>();

  constructor(target: CopyTarget, storage: DiskPath, fixed: ReadonlySet<string>) {
    this.#target = target;
    this.#storage = storage;
    this.#fixed = fixed;
  }

  /** Leaves `inputs` and what the `prerequisites` wrote, which wins over an input of the same name. */
  async arrange(task: Task, prerequisites: Task[], inputs: SourceFile[]): Promise<void> {
    const needed = prerequisites.flatMap((need) => this.#products.get(need) ?? []);
    const built = new Set(needed.flatMap(({ files }) => files));
    const wanted = inputs.filter(({ spelling }) => !built.has(spelling));
    const spellings = new Set(wanted.map(({ spelling }) => spelling));

    // Two tasks may have written the same file, so a change of products moves them all.
    const isAsNeeded = [...this.#products.values()].every(
      (products) => products.isInCopy === needed.includes(products) || products.files.length === 0,
    );
    if (!isAsNeeded) this.#putProductsAway();
    this.removeInputs((spelling) => !spellings.has(spelling));
    this.#arrangeFolders([
      ...spellings,
      ...built,
      ...this.#fixed,
      ...[task.cwd, ...needed.flatMap(({ folders }) => folders)].map((folder) => `${folder}/`),
    ]);
    for (const products of needed) this.#move(products, "in");

    const missing = wanted.filter(({ spelling }) => !this.#inputs.has(spelling));
    await copyFiles(missing, this.#target);
    for (const { spelling } of missing) this.#inputs.add(spelling);
  }

  /** Call when a task has ended, if another will run here. Whatever is new is what it wrote. */
  recordProducts(task: Task): void {
    const present = [...this.#products.values()].filter(({ isInCopy }) => isInCopy);
    const earlier = new Set(present.flatMap(({ files }) => files));
    const storage = join(this.#storage, String(this.#products.size));
    const products: Products = { files: [], folders: [], storage, isInCopy: true };
    const unread = [""];
    for (const folder of unread) {
      for (const { name, kind } of readEntries(this.#locationOf(folder))) {
        const path = childPath(folder, name);
        if (this.#fixed.has(path) || this.#inputs.has(path) || earlier.has(path)) continue;
        if (kind !== "folder") products.files.push(path);
        else unread.push(path);
      }
    }
    products.folders = unread.filter((folder) => !this.#folders.has(folder));
    this.#folders = new Set(unread);
    this.#products.set(task, products);
  }

  /** The next task that needs them gets them afresh. */
  removeInputs(isRemoved: (spelling: string) => boolean): void {
    for (const spelling of [...this.#inputs].filter(isRemoved)) {
      rmSync(systemPath(this.#locationOf(spelling)), { force: true, recursive: true });
      this.#inputs.delete(spelling);
    }
  }

  #putProductsAway(): void {
    for (const products of [...this.#products.values()].reverse()) this.#move(products, "out");
  }

  #move(products: Products, direction: "in" | "out"): void {
    if (products.isInCopy === (direction === "in")) return;
    products.isInCopy = direction === "in";
    for (const path of products.files) {
      const [inCopy, stored] = [this.#locationOf(path), join(products.storage, path)];
      if (direction === "in") moveIfPresent(stored, inCopy);
      else moveIfPresent(inCopy, stored);
    }
  }

  #arrangeFolders(paths: string[]): void {
    const wanted = foldersAbove(paths);
    const unwanted = [...this.#folders].filter((folder) => !wanted.has(folder));
    for (const folder of unwanted.sort((a, b) => b.length - a.length)) {
      const location = this.#locationOf(folder);
      if (readEntries(location).length === 0)
        ignoringAbsence(() => rmdirSync(systemPath(location)));
    }
    for (const folder of wanted) {
      if (!this.#folders.has(folder))
        mkdirSync(systemPath(this.#locationOf(folder)), { recursive: true });
    }
    this.#folders = wanted;
  }

  #locationOf(path: string): DiskPath {
    return join(this.#target.folder, path);
  }
}

/** A later task may have deleted what an earlier one wrote. */
function moveIfPresent(from: DiskPath, to: DiskPath): void {
  mkdirSync(systemPath(dirname(to)), { recursive: true });
  ignoringAbsence(() => renameSync(systemPath(from), systemPath(to)));
}

function ignoringAbsence(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!isAbsent(error)) throw error;
  }
}
