import { whichAreIgnored } from "../../git/listing.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import { composedNames, inWalkingOrder } from "../../inputs/disk-tree.ts";
import { type FolderEntry, readEntries } from "../../inputs/folder-entries.ts";
import { IgnoreFiles } from "../../inputs/ignore-files.ts";
import { UNHEARD_OF_NAMES } from "../../inputs/ignores.ts";
import { childPath, type FileTree, type TreeNode } from "../../inputs/tree.ts";
import { remembered } from "../../support/memo.ts";
import type { DiskPath, RootPath } from "../../support/paths.ts";

export interface CopyOrigin {
  /** The tree that the inputs were copied from. Its top is the project's root. */
  tree: FileTree;
  /** Folders of packages. They are no inputs of a commit, even where git does not ignore them. */
  installs: ReadonlySet<RootPath>;
  /** Links that were given another text, and must be hashed by the one that they had. */
  retargeted: ReadonlySet<RootPath>;
}

/**
 * The files of a clean copy, ignored or not as they would be in the project. The copy's own rules
 * are not enough: `"files": ["src"]` leaves out the `.gitignore` that names `__pycache__`.
 */
export class CopyTree implements FileTree {
  readonly top: TreeNode;
  readonly #origin: CopyOrigin;
  readonly #ownRules: IgnoreFiles;
  readonly #children = new Map<TreeNode, Promise<TreeNode[]>>();
  readonly #originals = new Map<TreeNode, TreeNode>();

  constructor(location: DiskPath, origin: CopyOrigin) {
    this.top = { ...origin.tree.top, location };
    this.#origin = origin;
    this.#ownRules = new IgnoreFiles(location, "");
    this.#originals.set(this.top, origin.tree.top);
  }

  children(folder: TreeNode): Promise<TreeNode[]> {
    return remembered(this.#children, folder, () => this.#read(folder));
  }

  async ignoresContents(folder: TreeNode): Promise<boolean> {
    const original = this.#originals.get(folder);
    if (original) return this.#origin.tree.ignoresContents(original);
    const probes = UNHEARD_OF_NAMES.map((name): FolderEntry => ({ name, kind: "file" }));
    return folder.isIgnored || (await this.#ignoredAmong(folder, probes)).size === probes.length;
  }

  async #read(folder: TreeNode): Promise<TreeNode[]> {
    const entries = readEntries(folder.location);
    const composed = composedNames(entries);
    const originals = await this.#originalsIn(folder);
    const originalOf = ({ name, kind }: FolderEntry): TreeNode | undefined => {
      const original = originals.get(composed.get(name) ?? name);
      return original?.kind === kind ? original : undefined;
    };
    const written = entries.filter((entry) => !originalOf(entry) && entry.name !== ".git");
    const ignored = await this.#ignoredAmong(folder, written);

    const { installs, retargeted } = this.#origin;
    const nodes = entries.map((entry): TreeNode => {
      const original = originalOf(entry);
      const name = composed.get(entry.name) ?? entry.name;
      const path = childPath(folder.path, name);
      const isRetargeted = original && retargeted.has(path);
      const node = {
        name,
        path,
        kind: entry.kind,
        location: isRetargeted ? original.location : `${folder.location}/${entry.name}`,
        isIgnored: installs.has(path) || (original?.isIgnored ?? ignored.has(entry.name)),
        isExecutable: original?.isExecutable,
      };
      if (original && node.kind === "folder") this.#originals.set(node, original);
      return node;
    });
    return inWalkingOrder(nodes);
  }

  async #originalsIn(folder: TreeNode): Promise<Map<string, TreeNode>> {
    const original = this.#originals.get(folder);
    const children = original ? await this.#origin.tree.children(original) : [];
    return new Map(children.map((node) => [node.name, node]));
  }

  /** For what a check has written. It may have brought its own rules, as `.pytest_cache` does. */
  async #ignoredAmong(folder: TreeNode, entries: FolderEntry[]): Promise<Set<string>> {
    if (folder.isIgnored || entries.length === 0) return new Set(entries.map(({ name }) => name));
    const byCopy = await this.#ownRules.ignoredAmong(folder.path, entries);
    const rest = entries.filter(({ name }) => !byCopy.has(name));
    return new Set([...byCopy, ...(await this.#ignoredByProject(folder.path, rest))]);
  }

  async #ignoredByProject(folder: RootPath, entries: FolderEntry[]): Promise<Iterable<string>> {
    const root = this.#origin.tree.top.location;
    if (entries.length === 0) return [];
    if (!workTreeAround(root)) return new IgnoreFiles(root, "").ignoredAmong(folder, entries);
    // Git cannot see that it is a folder, so a rule such as `dist/` needs the slash.
    const pathOf = ({ name, kind }: FolderEntry): string =>
      childPath(folder, kind === "folder" ? `${name}/` : name);
    const ignored = await whichAreIgnored(root, entries.map(pathOf));
    return entries.filter((entry) => ignored.has(pathOf(entry))).map(({ name }) => name);
  }
}
