import { posix } from "node:path";
import { whichAreIgnored } from "../../git/listing.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import { anchorsOf, splitEntries } from "../../inputs/glob.ts";
import { UNHEARD_OF_NAME } from "../../inputs/ignores.ts";
import { resolvePath } from "../../inputs/resolve.ts";
import { childPath, type FileTree } from "../../inputs/tree.ts";
import type { Task } from "../../registry/types.ts";
import { spellsOutside } from "../../support/paths.ts";
import { withoutRepeats } from "../../support/text.ts";

/** A path that git would ignore is `ignored` even if nothing is there yet. */
export type Place = "file" | "folder" | "ignored" | "absent";

/** What is at the fixed start of each of the tasks' entries. */
export async function placesOf(
  tasks: Task[],
  tree: FileTree,
  root: string,
): Promise<Map<string, Place>> {
  const entries = tasks.flatMap(
    (task) => splitEntries([...task.files, ...task.optionalFiles]).wanted,
  );
  const bases = withoutRepeats(entries.flatMap(anchorsOf).map(({ base }) => base));
  const places = new Map<string, Place>();
  for (const base of bases) places.set(base, await placeAt(base, tree, root));

  const absent = bases.filter((base) => places.get(base) === "absent" && !spellsOutside(base));
  for (const base of await ignoredAmong(absent, root)) places.set(base, "ignored");
  return places;
}

/** Those that would be ignored if they appeared, as a file or as a folder. */
async function ignoredAmong(paths: string[], root: string): Promise<string[]> {
  if (paths.length === 0) return [];
  const probesOf = (path: string): string[] => [path, childPath(path, UNHEARD_OF_NAME)];
  const probes = paths.flatMap(probesOf);
  const ignored = workTreeAround(root)
    ? await whichAreIgnored(root, probes)
    : await ignoredWithoutGit(probes, root);
  return paths.filter((path) => probesOf(path).some((probe) => ignored.has(probe)));
}

async function ignoredWithoutGit(paths: string[], root: string): Promise<Set<string>> {
  const { IgnoreFiles } = await import("../../inputs/ignore-files.ts");
  const rules = new IgnoreFiles(root, "");
  const ignored = new Set<string>();
  for (const path of paths) {
    const { dir, base: name } = posix.parse(path);
    if ((await rules.ignoredAmong(dir, [{ name, kind: "file" }])).size > 0) ignored.add(path);
  }
  return ignored;
}

async function placeAt(path: string, tree: FileTree, root: string): Promise<Place> {
  const found = await resolvePath(tree, root, path);
  if (found.kind === "unreadable") return "folder";
  if (found.kind !== "found") return "absent";
  const { node } = found;
  if (node.kind !== "folder") return node.isIgnored ? "ignored" : "file";
  return (await tree.ignoresContents(node)) ? "ignored" : "folder";
}
