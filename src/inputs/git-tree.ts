import { lstatSync } from "node:fs";
import { changesSince } from "../git/changes.ts";
import { type Checkout, type CheckoutOptions, withCheckout } from "../git/checkout.ts";
import { type GitEntry, listEntries, MODES } from "../git/content.ts";
import { findCommit, type Repository, repositoryAround } from "../git/revisions.ts";
import { workTreeAt } from "../git/work-tree.ts";
import { remembered } from "../support/memo.ts";
import type { DiskPath } from "../support/paths.ts";
import { systemPath } from "../support/raw-names.ts";
import { composedNames, DiskTree, inWalkingOrder } from "./disk-tree.ts";
import { childPath, type FileTree, type NodeKind, type TreeNode } from "./tree.ts";
import { SubmoduleError } from "./unreadable.ts";

type GitFolder = Map<string, GitFolder | GitEntry>;

/** Where a folder's children come from. Folders that are wholly on disk have none. */
type Origin =
  /** `submodule` is the commit of the submodule that it lies in, whose files are read from disk. */
  | { kind: "git"; held: GitFolder; onDisk: TreeNode | undefined; submodule?: string | undefined }
  | { kind: "submodule"; commit: string; onDisk: TreeNode | undefined };

/** The tree lasts as long as `work` does. `entries` are those of the whole repository. */
export function withGitTree<T>(
  repository: Repository,
  root: DiskPath,
  entries: readonly GitEntry[],
  work: (tree: FileTree) => Promise<T>,
  options: CheckoutOptions = {},
): Promise<T> {
  const { prefix } = repository;
  const inside = entries.filter(({ path }) => path.startsWith(prefix));
  const attributes = entries.filter(
    ({ path }) => !path.startsWith(prefix) && /(^|\/)\.gitattributes$/.test(path),
  );
  const open = async (checkout: Checkout): Promise<T> => {
    // A walk reads links as it meets them.
    await checkout.write(inside.filter(({ mode }) => mode === MODES.link).map(({ path }) => path));
    return work(new GitTree(root, nested(inside, prefix), checkout));
  };
  return withCheckout(repository, [...attributes, ...inside], open, options);
}

/** A commit or the index, with the ignored files that are on disk. Only what is hashed is written. */
class GitTree implements FileTree {
  readonly top: TreeNode;
  readonly isAllTracked = true;
  readonly #disk: DiskTree;
  readonly #checkout: Checkout;
  readonly #children = new Map<TreeNode, Promise<readonly TreeNode[]>>();
  readonly #origins = new Map<TreeNode, Origin>();
  readonly #gitPaths = new Map<TreeNode, string>();

  constructor(root: DiskPath, held: GitFolder, checkout: Checkout) {
    this.#disk = new DiskTree(root);
    this.#checkout = checkout;
    this.top = { ...this.#disk.top };
    this.#origins.set(this.top, { kind: "git", held, onDisk: this.#disk.top });
  }

  children(folder: TreeNode): Promise<readonly TreeNode[]> {
    const origin = this.#origins.get(folder);
    if (!origin) return this.#disk.children(folder);
    return remembered(this.#children, folder, () =>
      origin.kind === "git" ? this.#merge(folder, origin) : this.#submodule(folder, origin),
    );
  }

  async ignoresContents(folder: TreeNode): Promise<boolean> {
    const origin = this.#origins.get(folder);
    const onDisk = origin ? origin.onDisk : folder;
    return onDisk !== undefined && this.#disk.ignoresContents(onDisk);
  }

  fetch(files: readonly TreeNode[]): Promise<void> {
    return this.#checkout.write(files.flatMap((file) => this.#gitPaths.get(file) ?? []));
  }

  async #merge(
    folder: TreeNode,
    { held, onDisk, submodule }: Omit<Extract<Origin, { kind: "git" }>, "kind">,
  ): Promise<TreeNode[]> {
    const present = onDisk ? await this.#disk.children(onDisk) : [];
    const onlyOnDisk = new Map(present.map((node) => [node.name, node]));
    const composed = composedNames([...held.keys()].map((name) => ({ name })));

    const nodes = [...held].map(([spelling, item]) => {
      const name = composed.get(spelling) ?? spelling;
      const sameName = onlyOnDisk.get(name);
      onlyOnDisk.delete(name);
      const inner = sameName?.kind === "folder" ? sameName : undefined;
      if (submodule === undefined || item instanceof Map || item.mode === MODES.submodule)
        return this.#node(folder, name, item, inner, submodule);
      // Git calls a sparse checkout clean, though files are missing.
      if (!sameName) throw new SubmoduleError("sparse", submodule);
      return sameName;
    });
    for (const node of onlyOnDisk.values()) {
      if (node.isIgnored) nodes.push(node);
      // A folder that git does not hold may still have ignored files further down.
      else if (node.kind === "folder" && node.name !== ".git") {
        nodes.push(this.#node(folder, node.name, new Map(), node));
      }
    }
    return inWalkingOrder(nodes);
  }

  #node(
    parent: TreeNode,
    name: string,
    item: GitFolder | GitEntry,
    onDisk: TreeNode | undefined,
    submodule?: string,
  ): TreeNode {
    const common = { name, path: childPath(parent.path, name), isIgnored: false };
    if (item instanceof Map || item.mode === MODES.submodule) {
      const location = `${parent.location}/${name}`;
      const folder: TreeNode = { ...common, location, kind: "folder", isExecutable: undefined };
      const origin: Origin =
        item instanceof Map
          ? { kind: "git", held: item, onDisk, submodule }
          : { kind: "submodule", commit: item.id, onDisk };
      this.#origins.set(folder, origin);
      return folder;
    }
    const location = `${this.#checkout.folder}/${item.path}`;
    const isExecutable = item.mode === MODES.executable;
    const file: TreeNode = { ...common, location, kind: kindOf(item, location), isExecutable };
    this.#gitPaths.set(file, item.path);
    return file;
  }

  async #submodule(
    folder: TreeNode,
    { commit, onDisk }: Extract<Origin, { kind: "submodule" }>,
  ): Promise<readonly TreeNode[]> {
    if (!onDisk || !workTreeAt(onDisk.location)) throw new SubmoduleError("absent", commit);
    const repository = await repositoryAround(onDisk.location);
    const isClean =
      (await findCommit(repository, "HEAD")) === commit &&
      (await changesSince(repository, commit, { kind: "working-tree" })).length === 0;
    if (!isClean) throw new SubmoduleError("differs", commit);
    // By its commit's entries and not by the disk's, where a nested submodule may be an empty folder.
    const held = nested(await listEntries(repository, { kind: "commit", commit }), "");
    return this.#merge(folder, { held, onDisk, submodule: commit });
  }
}

/** Where `core.symlinks` is off, git writes a link as a plain file. */
function kindOf({ mode }: GitEntry, location: DiskPath): NodeKind {
  return mode === MODES.link && lstatSync(systemPath(location)).isSymbolicLink() ? "link" : "file";
}

function nested(entries: readonly GitEntry[], prefix: string): GitFolder {
  const top: GitFolder = new Map();
  for (const entry of entries) {
    const names = entry.path.slice(prefix.length).split("/");
    const last = names.pop() ?? "";
    let folder = top;
    for (const name of names) {
      const known = folder.get(name);
      const inner: GitFolder = known instanceof Map ? known : new Map();
      folder.set(name, inner);
      folder = inner;
    }
    folder.set(last, entry);
  }
  return top;
}
