import { normalize } from "node:path";
import type { FileTree, TreeNode } from "../../inputs/tree.ts";
import type { DiskPath } from "../../support/paths.ts";

/** Remembers what a scan lists. Paths are spelled as the watcher reports them. */
export class RecordingTree implements FileTree {
  readonly top: TreeNode;
  readonly folders = new Set<DiskPath>();
  readonly ignoredFiles: DiskPath[] = [];
  readonly #tree: FileTree;

  constructor(tree: FileTree) {
    this.#tree = tree;
    this.top = tree.top;
  }

  async children(folder: TreeNode): Promise<readonly TreeNode[]> {
    const location = normalize(folder.location);
    const isNew = !this.folders.has(location);
    this.folders.add(location);
    const children = await this.#tree.children(folder);
    for (const child of isNew && !folder.isIgnored ? children : []) {
      if (child.isIgnored && child.kind === "file")
        this.ignoredFiles.push(normalize(child.location));
    }
    return children;
  }

  ignoresContents(folder: TreeNode): Promise<boolean> {
    return this.#tree.ignoresContents(folder);
  }
}
