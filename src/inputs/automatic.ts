import { posix } from "node:path";
import { normalizePath } from "../registry/normalize.ts";
import type { Task } from "../registry/types.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";
import { resolvePath } from "./resolve.ts";
import type { FileTree } from "./tree.ts";

const PACKAGE_MANAGER = /(^|[\\/])(npm|npx|pnpm|pnpx|yarn|bun|bunx)(\.cmd|\.exe)?$/i;
const PACKAGE_FILES = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "bun.lockb",
];

function usesPackageManager({ argv }: Task): boolean {
  return PACKAGE_MANAGER.test(argv[0] ?? "");
}

/** The project files that `argv[0]` and `argv[1]` name: the check's own script. */
export async function scriptsOf(tree: FileTree, root: DiskPath, task: Task): Promise<string[]> {
  const scripts: string[] = [];
  for (const word of task.argv.slice(0, 2)) {
    const fromRoot = posix.isAbsolute(word) ? pathInside(root, word) : `${task.cwd}/${word}`;
    if (fromRoot === undefined) continue;
    const path = normalizePath(fromRoot);
    const found = await resolvePath(tree, root, path);
    if (found.kind !== "found" || found.node.kind !== "file") continue;
    if (!(found.links[0] ?? found.node).isIgnored) scripts.push(path);
  }
  return scripts;
}

/** The files that decide what a package manager runs. */
export async function packageFilesOf(
  tree: FileTree,
  root: DiskPath,
  task: Task,
): Promise<string[]> {
  if (!usesPackageManager(task)) return [];
  const present: string[] = [];
  for (const folder of foldersUpToRoot(task.cwd)) {
    for (const name of PACKAGE_FILES) {
      const path = posix.join(folder, name);
      if ((await resolvePath(tree, root, path)).kind === "found") present.push(path);
    }
  }
  return present;
}

/** "a/b", "a", ".". */
export function foldersUpToRoot(cwd: string): string[] {
  const names = cwd === "." ? [] : cwd.split("/");
  return [...names.map((_, cut) => names.slice(0, names.length - cut).join("/")), "."];
}
