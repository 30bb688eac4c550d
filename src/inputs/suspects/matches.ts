import { listTracked } from "../../git/listing.ts";
import type { Registry } from "../../registry/types.ts";
import { lazy, remembered } from "../../support/memo.ts";
import type { DiskPath, RootPath } from "../../support/paths.ts";
import { kindOfFile } from "../file-kinds.ts";
import { anchorsOf, Glob } from "../glob.ts";
import { ownFiles, storedFiles } from "../own-files.ts";
import { resolvePath } from "../resolve.ts";
import { type SelectionRules, selectEntry } from "../select.ts";
import { childrenIfReadable, type FileTree, type TreeNode } from "../tree.ts";

/** They only keep an empty folder in git. */
const PLACEHOLDER = /(^|\/)\.(gitkeep|keep|gitignore)$/;

/** Tries patterns on a tree, with no regard to any task or to `exclude`. It reads no file. */
export class Matches {
  readonly #tree: FileTree;
  readonly #root: DiskPath;
  readonly #rules: SelectionRules;
  readonly #known = new Map<string, Promise<TreeNode[]>>();
  readonly #tracked = lazy(async () => new Set(await listTracked(this.#root)));
  /** The registry, guides, records and test reports. */
  readonly own: Glob;

  constructor(tree: FileTree, root: DiskPath, registry: Registry) {
    this.#tree = tree;
    this.#root = root;
    this.own = ownFiles(registry);
    const skipped = Glob.of(["**/.git"]);
    this.#rules = { skipped, barred: storedFiles(registry), takesIgnored: false };
  }

  /** Without the project's own files. */
  async of(pattern: string): Promise<RootPath[]> {
    const nodes = await remembered(this.#known, pattern, async () => {
      const anchors = anchorsOf(pattern.replace(/^\/+/, ""));
      return (await selectEntry(this.#tree, this.#root, anchors, this.#rules)).nodes;
    });
    return nodes.map(({ path }) => path).filter((path) => !this.own.matches(path));
  }

  async exists(path: RootPath): Promise<boolean> {
    return (await resolvePath(this.#tree, this.#root, path)).kind === "found";
  }

  /** Whether it matches a name in the root, be that ignored or not. */
  async isAtTop(pattern: string): Promise<boolean> {
    const glob = Glob.of([pattern]);
    return (await this.#childrenOf(this.#tree.top)).some(({ name }) => glob.takes(name));
  }

  /** The ignored files and folders that it matches, outside ignored folders. */
  async ignoredOf(pattern: string): Promise<TreeNode[]> {
    const matched = await this.#walk(Glob.of([pattern]), { entersMatches: false });
    return matched.filter(({ isIgnored, path }) => isIgnored && !this.own.matches(path));
  }

  /** The tracked files that it matches, other than prose, pictures and settings of editors and CI. */
  async sourcesOf(patterns: readonly string[]): Promise<RootPath[]> {
    const matched = await this.#walk(Glob.of(patterns), { entersMatches: true });
    const paths = matched
      .filter(({ isIgnored, path }) => !isIgnored && !PLACEHOLDER.test(path) && !kindOfFile(path))
      .map(({ path }) => path);
    // Most entries match only what git ignores, and then git need not be asked.
    if (paths.length === 0 || this.#tree.isAllTracked) return paths;
    const tracked = await this.#tracked();
    return paths.filter((path) => tracked.has(path));
  }

  /** It enters no ignored folder: `node_modules` would take longer than all the rest. */
  async #walk(glob: Glob, { entersMatches }: { entersMatches: boolean }): Promise<TreeNode[]> {
    const matched: TreeNode[] = [];
    const waiting = glob.isAlive ? [{ folder: this.#tree.top, glob }] : [];
    for (const { folder, glob: here } of waiting) {
      for (const child of await this.#childrenOf(folder)) {
        if (child.name === ".git") continue;
        const isTaken = here.takes(child.name);
        const mayEnter = child.kind === "folder" && !child.isIgnored && (entersMatches || !isTaken);
        const below = mayEnter ? here.enter(child.name) : Glob.NOTHING;
        if (below.isAlive) waiting.push({ folder: child, glob: below });
        else if (isTaken) matched.push(child);
      }
    }
    return matched;
  }

  /** A folder that cannot be read has a reason of its own. */
  async #childrenOf(folder: TreeNode): Promise<readonly TreeNode[]> {
    return (await childrenIfReadable(this.#tree, folder)) ?? [];
  }
}
