import { CheckpointError } from "../support/errors.ts";
import { append } from "../support/lists.ts";
import { isFolder } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";
import { byteOrder } from "../support/raw-names.ts";
import { type Anchored, Glob } from "./glob.ts";
import { warmUpFor } from "./parallel/second-thread.ts";
import { type Resolution, resolvePath } from "./resolve.ts";
import type { FileTree, TreeNode } from "./tree.ts";
import { type Unreadable, unreadable } from "./unreadable.ts";

export interface SelectionRules {
  /** Left out of a folder or glob. A file that is named, or linked to, still counts. */
  skipped: Glob;
  /** What never counts, however it is reached. */
  barred: Glob;
  isAlsoBarred?: (path: string) => boolean;
  takesIgnored: boolean;
}

export interface Selected {
  /** In byte order, without repeats. */
  nodes: TreeNode[];
  /** The file, if the entry names just one. */
  namedFile: TreeNode | undefined;
  unreadable: Unreadable[];
  outsideLinks: string[];
}

/** The files, links and special files that one entry stands for. */
export async function selectEntry(
  tree: FileTree,
  root: DiskPath,
  anchors: readonly Anchored[],
  rules: SelectionRules,
): Promise<Selected> {
  const walk = new Walk(tree, root, rules);
  let namedFile: TreeNode | undefined;
  for (const anchor of anchors) namedFile = await walk.start(anchor);

  // Git's refusal is no fault of one folder, and says itself how to mend it.
  for (const error of walk.errors.values()) if (error instanceof CheckpointError) throw error;

  // A plain walk is already in order; only links and alternatives disturb it.
  const isInOrder = anchors.length === 1 && !walk.metLinks;
  const nodes = isInOrder
    ? walk.nodes
    : [...new Set(walk.nodes)].sort((a, b) => byteOrder(a.path, b.path));
  const { isAlsoBarred } = rules;
  return {
    nodes: isAlsoBarred ? nodes.filter(({ path }) => !isAlsoBarred(path)) : nodes,
    namedFile: anchors.length === 1 ? namedFile : undefined,
    unreadable: [...walk.errors].map(([path, error]) => unreadable(path, error)),
    outsideLinks: [...walk.outsideLinks],
  };
}

class Walk {
  readonly nodes: TreeNode[] = [];
  readonly errors = new Map<string, unknown>();
  readonly outsideLinks = new Set<string>();
  metLinks = false;

  readonly #tree: FileTree;
  readonly #root: DiskPath;
  readonly #rules: SelectionRules;
  readonly #skippedOrBarred: Glob;
  /** Whether each linked folder gave any match. It also ends cycles. */
  readonly #visited = new Map<string, boolean>();

  constructor(tree: FileTree, root: DiskPath, rules: SelectionRules) {
    this.#tree = tree;
    this.#root = root;
    this.#rules = rules;
    this.#skippedOrBarred = rules.skipped.or(rules.barred);
  }

  /** Returns the file that the anchor names, if that is what it does. */
  async start({ base, below }: Anchored): Promise<TreeNode | undefined> {
    const resolution = await resolvePath(this.#tree, this.#root, base);
    const skipped = resolution.links.length > 0 ? this.#skippedOrBarred.at(base) : Glob.NOTHING;
    const isTaken = await this.#take(resolution, Glob.ofSegments([below]), skipped);
    const node = isTaken && resolution.kind === "found" ? resolution.node : undefined;
    return node?.kind === "file" ? node : undefined;
  }

  /**
   * Takes what a path leads to and, if that matches, the links on the way. `skipped` is what the
   * rules leave out below the path as it was spelled, which a link makes differ from the real one.
   */
  async #take(resolution: Resolution, wanted: Glob, skipped: Glob): Promise<boolean> {
    const isTaken = await this.#takeDestination(resolution, wanted, skipped);
    const links = resolution.links.filter(({ path }) => !this.#rules.barred.matches(path));
    if (isTaken) append(this.nodes, links);
    this.metLinks ||= links.length > 0;
    return isTaken;
  }

  async #takeDestination(resolution: Resolution, wanted: Glob, skipped: Glob): Promise<boolean> {
    const [firstLink] = resolution.links;
    switch (resolution.kind) {
      case "missing":
        return resolution.dangles && wanted.isMatched;
      case "unreadable":
        this.errors.set(resolution.node.path, resolution.error);
        return true;
      case "outside":
        if (firstLink && (wanted.isMatched || isFolder(resolution.location))) {
          this.outsideLinks.add(firstLink.path);
        }
        return wanted.isMatched;
      case "found": {
        const { node } = resolution;
        if (node.kind === "folder") return this.#takeFolder(node, wanted, skipped);
        if (!wanted.isMatched || this.#rules.barred.matches(node.path)) return false;
        this.nodes.push(node);
        return true;
      }
    }
  }

  async #takeFolder(folder: TreeNode, wanted: Glob, skippedAsSpelled: Glob): Promise<boolean> {
    const skipped = this.#skippedOrBarred.at(folder.path).or(skippedAsSpelled);
    const key = `${wanted.key} ${skipped.key} ${folder.path}`;
    const known = this.#visited.get(key);
    if (known !== undefined) return known;
    this.#visited.set(key, false);

    const countBefore = this.nodes.length;
    // An entry such as "dist", or a link to it, would match nothing if ignored files were left out.
    const withIgnored = this.#rules.takesIgnored || (await this.#tree.ignoresContents(folder));
    await this.#descend(folder, wanted, skipped, withIgnored);
    this.#visited.set(key, this.nodes.length > countBefore);
    return this.nodes.length > countBefore;
  }

  async #descend(
    folder: TreeNode,
    wanted: Glob,
    skipped: Glob,
    withIgnored: boolean,
  ): Promise<void> {
    if (skipped.isMatched) return;
    warmUpFor(this.nodes.length);
    for (const child of await this.#childrenOf(folder)) {
      if ((child.isIgnored && !withIgnored) || skipped.takes(child.name)) continue;
      if (child.kind === "file" || child.kind === "special") {
        if (wanted.takes(child.name)) this.nodes.push(child);
        continue;
      }
      const below = wanted.enter(child.name);
      if (!below.isAlive) continue;
      if (child.kind === "folder") {
        await this.#descend(child, below, skipped.enter(child.name), withIgnored);
      } else {
        const resolution = await resolvePath(this.#tree, this.#root, child.path);
        await this.#take(resolution, below, skipped.enter(child.name));
        if (below.isMatched) this.nodes.push(child);
      }
    }
  }

  async #childrenOf(folder: TreeNode): Promise<readonly TreeNode[]> {
    try {
      return await this.#tree.children(folder);
    } catch (error) {
      this.errors.set(folder.path, error);
      return [];
    }
  }
}
