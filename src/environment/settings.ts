import { foldersUpToRoot } from "../inputs/automatic.ts";
import { matcherOf } from "../inputs/glob.ts";
import { resolvePath } from "../inputs/resolve.ts";
import { childrenIfReadable, type FileTree, type TreeNode } from "../inputs/tree.ts";
import type { Task } from "../registry/types.ts";
import { append } from "../support/lists.ts";
import { statAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";

const DOT_ENV = /^\.env(\..+)?$/s;
/** Templates, and what editors leave beside a file: vim's swap file for `.env` is `.env.swp`. */
const NEVER_LOADED = /(\.(example|sample|template|sw[a-p]|bak|orig)|~)$/;

/** The ignored files, from the task's `cwd` up to the root, that checks load without being told. */
export async function settingsFiles(
  root: DiskPath,
  tree: FileTree,
  task: Task,
  lockfiles: readonly string[],
): Promise<TreeNode[]> {
  const isSettings = ({ name, isIgnored }: TreeNode): boolean =>
    isIgnored && ((DOT_ENV.test(name) && !NEVER_LOADED.test(name)) || lockfiles.includes(name));
  const found: TreeNode[] = [];
  for (const path of foldersUpToRoot(task.cwd)) {
    const folder = await resolvePath(tree, root, path);
    if (folder.kind !== "found" || folder.node.kind !== "folder") continue;
    const children = (await childrenIfReadable(tree, folder.node)) ?? [];
    // `.env` is also a common name for a virtual environment, and 1Password makes it a FIFO.
    append(
      found,
      children.filter((node) => isSettings(node) && statAt(node.location)?.isFile()),
    );
  }
  const isOutput = matcherOf(task.outputs);
  return found.filter(({ path }) => !isOutput(path));
}
