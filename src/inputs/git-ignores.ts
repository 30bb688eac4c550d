import { lstatSync } from "node:fs";
import { listExecutables, listIgnored, whichAreIgnored } from "../git/listing.ts";
import { trustsFileModes, type WorkTree, workTreeAround } from "../git/work-tree.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import type { DiskPath } from "../support/paths.ts";
import { systemPath } from "../support/raw-names.ts";
import type { FolderEntry } from "./folder-entries.ts";
import { type Ignores, UNHEARD_OF_NAMES } from "./ignores.ts";
import { childPath } from "./tree.ts";

const CLOCK_TICK_MS = 20;

/** Git answers where it can. Elsewhere the `.gitignore` files are read. */
export async function ignoresFor(location: DiskPath): Promise<Ignores> {
  const workTree = workTreeAround(location);
  const fromGit = workTree && (await GitIgnores.ask(location, workTree));
  if (fromGit) {
    const mayBeIgnored = workTree.top !== location && fromGit.ignoresRegistry;
    const ignored = mayBeIgnored ? await whichAreIgnored(location, UNHEARD_OF_NAMES) : new Set();
    if (ignored.size < UNHEARD_OF_NAMES.length) return fromGit;
  }

  if (workTree && !fromGit)
    return (await import("./index-ignores.ts")).ignoresByIndex(location, workTree);
  const { IgnoreFiles } = await import("./ignore-files.ts");
  return new IgnoreFiles(location, "");
}

/** Git's own answer, so that every rule counts and a tracked file is never skipped. */
class GitIgnores implements Ignores {
  readonly executables: ReadonlySet<string> | undefined;
  readonly ignoresRegistry: boolean;
  readonly #location: DiskPath;
  readonly #askedAt: number;
  readonly #namesByFolder = new Map<string, Set<string>>();
  #batch: { paths: string[]; answer: Promise<Set<string>> } | undefined;

  static async ask(location: DiskPath, workTree: WorkTree): Promise<GitIgnores | undefined> {
    const askedAt = Date.now();
    const [ignored, trustsModes] = await Promise.all([
      listIgnored(location),
      trustsFileModes(workTree),
    ]);
    if (!ignored) return undefined;
    const executables = trustsModes ? undefined : await listExecutables(location);
    return new GitIgnores(location, askedAt, ignored, executables);
  }

  private constructor(
    location: DiskPath,
    askedAt: number,
    ignored: string[],
    executables: Set<string> | undefined,
  ) {
    this.#location = location;
    this.#askedAt = askedAt;
    this.executables = executables;
    this.ignoresRegistry = ignored.some((path) => ["./", "checks/", REGISTRY_PATH].includes(path));
    for (const path of ignored) {
      const names = path.replace(/\/$/, "").split("/");
      const name = names.pop() ?? "";
      this.#ignoredIn(names.join("/")).add(name);
      // An empty set marks a folder that has something ignored further down.
      while (names.pop() !== undefined) this.#ignoredIn(names.join("/"));
    }
  }

  async ignoredAmong(folder: string, entries: readonly FolderEntry[]): Promise<Set<string>> {
    const listed = this.#namesByFolder.get(folder) ?? new Set();
    // Git's list leaves out sockets and FIFOs, and whatever appeared after it was made.
    const hasChanged = this.#changedSinceAsking(folder);
    const unlisted = entries.filter(({ kind }) => hasChanged || kind === "special");
    if (unlisted.length === 0) return listed;
    const names = unlisted.map(({ name }) => name);
    const ignored = await this.#askAbout(names.map((name) => childPath(folder, name)));
    return new Set([...listed, ...names.filter((name) => ignored.has(childPath(folder, name)))]);
  }

  async ignoresContents(folder: string): Promise<boolean> {
    if (!this.#namesByFolder.has(folder) && !this.#isWithinIgnored(folder)) return false;
    const probes = UNHEARD_OF_NAMES.map((name) => childPath(folder, name));
    const ignored = await this.#askAbout(probes);
    return probes.every((probe) => ignored.has(probe));
  }

  #ignoredIn(folder: string): Set<string> {
    return remembered(this.#namesByFolder, folder, () => new Set());
  }

  #isWithinIgnored(path: string): boolean {
    const names = path.split("/");
    return names.some((name, at) =>
      this.#namesByFolder.get(names.slice(0, at).join("/"))?.has(name),
    );
  }

  #changedSinceAsking(folder: string): boolean {
    // A folder that has just been removed is empty, and not unreadable.
    const location = systemPath(`${this.#location}/${folder}`);
    const ctimeMs = lstatSync(location, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return ctimeMs > this.#askedAt - CLOCK_TICK_MS && ctimeMs <= Date.now() + CLOCK_TICK_MS;
  }

  /** Questions that many tasks ask at once share one git process. */
  #askAbout(paths: string[]): Promise<Set<string>> {
    if (!this.#batch) {
      const gathered: string[] = [];
      const answer = new Promise((resolve) => setImmediate(resolve)).then(() => {
        this.#batch = undefined;
        return whichAreIgnored(this.#location, gathered);
      });
      this.#batch = { paths: gathered, answer };
    }
    for (const path of paths) this.#batch.paths.push(path);
    return this.#batch.answer;
  }
}
