import { readIfPresent } from "../support/files.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import { decodeText } from "../support/text.ts";
import { resolvePath } from "./resolve.ts";
import type { FileTree, TreeNode } from "./tree.ts";

const MOST_BYTES = 4 * 2 ** 20;

/** A small text file of the tree, or nothing if there is none. Throws on any other obstacle. */
export async function readTreeText(
  tree: FileTree,
  root: DiskPath,
  path: RootPath,
): Promise<{ node: TreeNode; text: string } | undefined> {
  const found = await resolvePath(tree, root, path);
  if (found.kind === "missing") return undefined;
  if (found.kind === "unreadable") throw found.error;
  if (found.kind === "outside") throw new Error("it leads outside the root");
  const { node } = found;
  await tree.fetch?.([node]);
  const bytes = readIfPresent(node.location, { mostBytes: MOST_BYTES });
  return bytes && { node, text: decodeText(bytes) };
}
