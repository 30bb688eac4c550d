import { relative, sep } from "node:path";
import { readTrackedPaths } from "../git/index-file.ts";
import type { WorkTree } from "../git/work-tree.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import type { DiskPath } from "../support/paths.ts";
import { IgnoreFiles } from "./ignore-files.ts";
import type { Ignores } from "./ignores.ts";
import { childPath } from "./tree.ts";

/** In a repository without git. As for git, no rule hides a tracked file, or a folder that has one. */
export async function ignoresByIndex(location: DiskPath, workTree: WorkTree): Promise<Ignores> {
  const start = relative(workTree.top, location).split(sep).join("/");
  const tracked = withFolders(readTrackedPaths(workTree));
  const isTracked = (path: string): boolean => tracked.has(childPath(start, path).normalize());

  const fromTop = new IgnoreFiles(workTree.top, start);
  const isOutsideRepository = !isTracked(REGISTRY_PATH) && (await fromTop.ignoresContents(""));
  const rules = isOutsideRepository ? new IgnoreFiles(location, "") : fromTop;
  return {
    ignoredAmong: (folder, entries) =>
      rules.ignoredAmong(
        folder,
        entries.filter(({ name }) => !isTracked(childPath(folder, name))),
      ),
    ignoresContents: (folder) => rules.ignoresContents(folder),
  };
}

function withFolders(paths: string[]): Set<string> {
  const all = new Set<string>();
  for (const path of paths) {
    let rest = path.normalize();
    while (rest !== "" && !all.has(rest)) {
      all.add(rest);
      rest = rest.slice(0, Math.max(0, rest.lastIndexOf("/")));
    }
  }
  return all;
}
