import { ProgramKilled } from "../platform/program.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";

export type NodeKind = "file" | "folder" | "link" | "special";

export interface TreeNode {
  /** In NFC, like `path`. */
  readonly name: string;
  /** Relative to the root, with forward slashes; "" for the root itself. */
  readonly path: RootPath;
  /** Where its bytes are. */
  readonly location: DiskPath;
  readonly kind: NodeKind;
  /** Ignored by git and not tracked. */
  readonly isIgnored: boolean;
  /** Set where git, and not the file system, knows the executable bit. */
  readonly isExecutable: boolean | undefined;
}

/** One look at a project's files, be they on disk or in a commit. Each folder is read once. */
export interface FileTree {
  readonly top: TreeNode;
  /** Set for a commit or the index, which holds every file that is not ignored. */
  readonly isAllTracked?: boolean;
  /** In an order that makes a walk yield paths in byte order. Throws if it cannot be read. */
  children(folder: TreeNode): Promise<readonly TreeNode[]>;
  /** Whether git would ignore any new file in this folder. */
  ignoresContents(folder: TreeNode): Promise<boolean>;
  /** For a tree that is not on disk: writes these files to their locations, so they can be read. */
  fetch?(files: readonly TreeNode[]): Promise<void>;
}

/** Nothing if the folder cannot be read. A git that was killed tells nothing of the folder. */
export async function childrenIfReadable(
  tree: FileTree,
  folder: TreeNode,
): Promise<readonly TreeNode[] | undefined> {
  try {
    return await tree.children(folder);
  } catch (error) {
    if (error instanceof ProgramKilled) throw error;
    return undefined;
  }
}

export function childPath(folder: string, name: string): RootPath {
  return folder === "" ? name : `${folder}/${name}`;
}
