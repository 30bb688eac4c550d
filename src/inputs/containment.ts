import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { REGISTRY_PATH, reportPatterns, type Task } from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { append } from "../support/lists.ts";
import { type DiskPath, pathInside, spellsOutside } from "../support/paths.ts";
import { anchorsOf, splitEntries } from "./glob.ts";
import { resolvePath } from "./resolve.ts";
import type { FileTree } from "./tree.ts";

/** Throws if any path that the task names leads out of the root, by its spelling or by a link. */
export async function requireInsideRoot(tree: FileTree, root: DiskPath, task: Task): Promise<void> {
  const { files, optionalFiles, outputs, allowRewrite } = task;
  const rebuild = task.rebuild?.remove ?? [];
  const lists = {
    rebuild,
    files,
    optionalFiles,
    outputs,
    allowRewrite,
    expect: reportPatterns(task),
  };
  const named = [{ key: "cwd", entry: task.cwd, base: task.cwd }];
  for (const [key, entries] of Object.entries(lists)) {
    for (const entry of splitEntries(entries).wanted) {
      append(
        named,
        anchorsOf(entry).map(({ base }) => ({ key, entry, base })),
      );
    }
  }

  for (const { key, entry, base } of named) {
    const resolution = await resolvePath(tree, root, base);
    if (resolution.kind !== "outside") continue;
    const [link] = resolution.links;
    const how = link ? ` through the link ${link.path}` : "";
    const meant = link ? undefined : meantInside(root, task, entry);
    throw new CheckpointError(
      "outside-root",
      `${REGISTRY_PATH}: "${entry}" in ${task.name}'s ${key} leads outside the root${how}. ` +
        `Use a relative path inside ${root}${meant ? `, such as ${JSON.stringify(meant)}` : ""}.`,
    );
  }
}

/** `/src` starts at the root in `.gitignore`, and `../lib` at the package in Turborepo. */
function meantInside(root: DiskPath, { cwd }: Task, entry: string): string | undefined {
  const path = posix.isAbsolute(entry)
    ? (pathInside(root, entry) ?? entry.slice(1))
    : posix.join(cwd, entry);
  const [first = ""] = path.split("/");
  const isThere = /[*?{]/.test(first) || existsSync(join(root, first));
  return isThere && !spellsOutside(path) ? path : undefined;
}
