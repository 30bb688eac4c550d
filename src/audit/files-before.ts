import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { Glob } from "../inputs/glob.ts";
import { childrenIfReadable, type FileTree, type TreeNode } from "../inputs/tree.ts";
import { foldersUpFrom } from "../support/paths.ts";
import { systemPath } from "../support/raw-names.ts";

/** Their contents follow from a lockfile, so they need no entry. */
const DEPENDENCY_FOLDERS = new Set([
  ...["node_modules", "bower_components", ".yarn", ".pnpm-store", ".venv", "venv", ".tox", ".nox"],
  ...["site-packages", "__pypackages__", ".pixi", "vendor", ".bundle", "deps", "_deps", ".m2"],
  ...["Pods", ".terraform"],
]);
const CACHE_FOLDERS = new Set(["__pycache__", ".cache", ".gradle", ".turbo", ".nx", ".dart_tool"]);

/** A folder whose files are reported as one count. */
export interface SummarisedFolder {
  kind: "dependencies" | "cache";
  path: string;
}

/** What was at a path before the run. */
export type EntryBefore =
  | { kind: "found"; node: TreeNode }
  | { kind: "summarised"; folder: SummarisedFolder }
  /** In a linked worktree, or a folder that cannot be listed. No entry reaches there. */
  | { kind: "unlisted" }
  | { kind: "absent" };

/** The names in a project before its check ran: whatever else the check read, it made. */
export class FilesBefore {
  readonly #tree: FileTree;
  readonly #skipped: Glob;
  /** By their spelling on disk, which is how a trace has them. */
  readonly #nodes = new Map<string, TreeNode>();
  readonly #summarised = new Map<string, SummarisedFolder>();
  readonly #unlisted = new Set<string>();

  static async take(tree: FileTree, skipped: Glob): Promise<FilesBefore> {
    const filesBefore = new FilesBefore(tree, skipped);
    await filesBefore.#list(tree.top);
    return filesBefore;
  }

  private constructor(tree: FileTree, skipped: Glob) {
    this.#tree = tree;
    this.#skipped = skipped;
  }

  at(path: string): EntryBefore {
    const node = this.#nodes.get(path);
    if (node && !node.isIgnored) return { kind: "found", node };
    const ancestors = [...foldersUpFrom(path)].reverse();
    const folder = ancestors.map((step) => this.#summarised.get(step)).find(Boolean);
    if (folder) return { kind: "summarised", folder };
    if (node) return { kind: "found", node };
    return { kind: ancestors.some((step) => this.#unlisted.has(step)) ? "unlisted" : "absent" };
  }

  /** The outermost ignored folder around a file, or else its own folder. */
  folderFor(node: TreeNode): TreeNode | undefined {
    const above = [...foldersUpFrom(posix.dirname(this.#spelling(node)))];
    const folders = above.flatMap((path) => this.#nodes.get(path) ?? []);
    return folders.findLast(({ isIgnored }) => isIgnored) ?? folders[0];
  }

  async #list(folder: TreeNode): Promise<void> {
    const children = await childrenIfReadable(this.#tree, folder);
    if (!children || (children.length === 0 && holds(folder, ".git"))) {
      this.#unlisted.add(this.#spelling(folder) || ".");
    }
    for (const node of children ?? []) {
      this.#nodes.set(this.#spelling(node), node);
      if (node.kind === "file" || this.#skipped.matches(node.path)) continue;
      const kind = summarisedKindOf(node);
      if (kind) this.#summarised.set(this.#spelling(node), { kind, path: node.path });
      // A tracked file in `vendor` is the project's own, and keeps its folder from being ignored.
      if (node.kind === "folder" && !(kind && node.isIgnored)) await this.#list(node);
    }
  }

  #spelling({ location }: TreeNode): string {
    return location.slice(this.#tree.top.location.length + 1);
  }
}

function summarisedKindOf(folder: TreeNode): SummarisedFolder["kind"] | undefined {
  if (DEPENDENCY_FOLDERS.has(folder.name) || holds(folder, "pyvenv.cfg")) return "dependencies";
  // Cargo, pytest, mypy and Ruff mark their folders so.
  return CACHE_FOLDERS.has(folder.name) || holds(folder, "CACHEDIR.TAG") ? "cache" : undefined;
}

function holds(folder: TreeNode, name: string): boolean {
  return existsSync(systemPath(`${folder.location}/${name}`));
}
