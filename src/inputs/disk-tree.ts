import { withoutPlaceholders } from "../git/placeholders.ts";
import { isLinkedWorktree, workTreeAt } from "../git/work-tree.ts";
import { remembered } from "../support/memo.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import { byteOrder } from "../support/raw-names.ts";
import { ignoresFor } from "./git-ignores.ts";
import type { Ignores } from "./ignores.ts";
import { ReadAhead } from "./read-ahead.ts";
import { childPath, type FileTree, type NodeKind, type TreeNode } from "./tree.ts";

/** The repository whose ignore rules govern a folder, and the folder's path within it. */
interface Scope {
  ignores: Promise<Ignores>;
  folder: string;
}

const BEYOND_ASCII = /[\u0080-\uffff]/;

/** There may be a million of these, so `location` is joined on demand, and not stored. */
class DiskNode implements TreeNode {
  readonly name: string;
  readonly path: RootPath;
  readonly kind: NodeKind;
  isIgnored = false;
  isExecutable: boolean | undefined;
  readonly #folderLocation: string;
  readonly #spelling: string;

  /** The folder's path and location each end in a slash, unless empty. */
  constructor(
    folder: { path: RootPath; location: DiskPath },
    spelling: string,
    name: string,
    kind: NodeKind,
  ) {
    this.name = name;
    this.path = folder.path + name;
    this.kind = kind;
    this.#folderLocation = folder.location;
    this.#spelling = spelling;
  }

  get location(): string {
    return this.#folderLocation + this.#spelling;
  }

  /** For nodes of one folder. */
  equals(other: DiskNode | undefined): boolean {
    if (!other || this.#spelling !== other.#spelling || this.name !== other.name) return false;
    const isSameKind = this.kind === other.kind && this.isExecutable === other.isExecutable;
    return isSameKind && this.isIgnored === other.isIgnored;
  }
}

/** The working tree. Submodules and nested repositories answer for their own ignore rules. */
export class DiskTree implements FileTree {
  readonly top: TreeNode;
  readonly #children = new Map<TreeNode, Promise<TreeNode[]>>();
  readonly #scopes = new Map<string, Scope>();
  readonly #readAhead = new ReadAhead();
  readonly #lastSeen: Map<string, DiskNode[]>;

  /** Reads every folder again, but reuses the nodes of `earlier` where they are equal, to save memory. */
  constructor(root: DiskPath, earlier?: DiskTree) {
    this.#lastSeen = earlier ? earlier.#lastSeen : new Map();
    const flags = { isIgnored: false, isExecutable: undefined };
    this.top = { name: "", path: "", location: root, kind: "folder", ...flags };
  }

  /** Starts git early, to overlap with other work. A failure is thrown by the first listing. */
  askGitNow(): this {
    this.#scopeOf(this.top).ignores.catch(() => {});
    return this;
  }

  children(folder: TreeNode): Promise<TreeNode[]> {
    return remembered(this.#children, folder, () => this.#read(folder));
  }

  async ignoresContents(folder: TreeNode): Promise<boolean> {
    if (folder === this.top) return false;
    const scope = this.#scopeOf(folder);
    return (await scope.ignores).ignoresContents(scope.folder);
  }

  async #read(folder: TreeNode): Promise<TreeNode[]> {
    const listed = this.#readAhead.entriesOf(folder.location);
    const entries = await withoutPlaceholders(folder.location, listed);
    const hasDotGit = folder !== this.top && entries.some(({ name }) => name === ".git");
    const nested = hasDotGit ? workTreeAt(folder.location) : undefined;
    if (nested && isLinkedWorktree(nested)) return [];

    const hasOwnRules = nested && !folder.isIgnored;
    const scope = hasOwnRules ? newScope(folder) : this.#scopeOf(folder);
    const ignores = await scope.ignores;
    const ignored = folder.isIgnored
      ? undefined
      : await ignores.ignoredAmong(scope.folder, entries);

    const composed = composedNames(entries);
    const place = { path: childPath(folder.path, ""), location: `${folder.location}/` };
    const nodes = entries.map(({ name: spelling, kind }) => {
      const name = composed.size > 0 ? (composed.get(spelling) ?? spelling) : spelling;
      const node = new DiskNode(place, spelling, name, kind);
      node.isIgnored = !ignored || (ignored.size > 0 && ignored.has(gitSpelling(spelling, name)));
      node.isExecutable = ignores.executables?.has(childPath(scope.folder, spelling));
      if (kind === "folder") {
        this.#scopes.set(node.location, {
          ignores: scope.ignores,
          folder: childPath(scope.folder, spelling),
        });
      }
      return node;
    });
    return this.#shared(folder, inWalkingOrder(nodes));
  }

  #shared(folder: TreeNode, nodes: DiskNode[]): DiskNode[] {
    const key = `${folder.path}\0${folder.location}`;
    const seen = this.#lastSeen.get(key);
    if (seen?.length === nodes.length && nodes.every((node, at) => node.equals(seen[at])))
      return seen;
    this.#lastSeen.set(key, nodes);
    return nodes;
  }

  #scopeOf(folder: TreeNode): Scope {
    return remembered(this.#scopes, folder.location, () => {
      const scope = newScope(folder);
      this.#readAhead.during(scope.ignores, folder.location);
      return scope;
    });
  }
}

/** A folder sorts as its contents do: "a.txt" comes before "a/b". */
export function inWalkingOrder<Node extends TreeNode>(nodes: Node[]): Node[] {
  const keyOf = ({ name, kind }: TreeNode): string => (kind === "folder" ? `${name}/` : name);
  return nodes.sort((a, b) => byteOrder(keyOf(a), keyOf(b)));
}

function newScope(folder: TreeNode): Scope {
  return { ignores: ignoresFor(folder.location), folder: "" };
}

/** Git on macOS reports names composed, whatever the disk holds. */
function gitSpelling(onDisk: string, composed: string): string {
  return process.platform === "darwin" ? composed : onDisk;
}

/** The NFC form of each name that has another, unless two files would then share one name. */
export function composedNames(entries: readonly { name: string }[]): Map<string, string> {
  if (!entries.some(({ name }) => BEYOND_ASCII.test(name))) return new Map();
  const all = entries.map(({ name }) => name.normalize()).sort();
  const shared = new Set(all.filter((name, index) => name === all[index + 1]));
  const pairs = entries.map(({ name }): [string, string] => [name, name.normalize()]);
  return new Map(pairs.filter(([, composed]) => !shared.has(composed)));
}
