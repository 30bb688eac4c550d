import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { expandBraces } from "../../registry/braces.ts";
import { spellsOutside } from "../../support/paths.ts";
import type { Folder, ProjectFiles } from "./project-files.ts";
import type { GeneratedPath } from "./types.ts";

export interface ClassifiedPath {
  /** A registry entry, relative to the root. */
  entry: string;
  /**
   * `ignored`: git ignores it already. `excluded`: it must join the registry's `exclude`.
   * `input`: it holds a tracked file, or one that may be a source, and must stay an input.
   */
  kind: "ignored" | "excluded" | "input";
}

/** Undefined for a pattern outside the project, or one that covers the whole folder. */
export async function classifyPath(
  folder: Folder,
  generatedPath: GeneratedPath,
): Promise<ClassifiedPath | undefined> {
  const { tree } = folder;
  const pattern = folder.fromRoot(generatedPath.pattern);
  const entry = pattern.replace(/\/$/, "");
  const isOutside = spellsOutside(generatedPath.pattern) || spellsOutside(entry);
  if (isOutside || entry === folder.path || /^[!*/]*$|^!/.test(entry)) return undefined;

  const present = matching(tree.files, entry);
  const mayBeSource =
    generatedPath.isShared ||
    (present.length > 0 && generatedPath.isGenerated?.(present) === false);
  if (mayBeSource || matching(tree.tracked, entry).length > 0) return { entry, kind: "input" };
  const isIgnored = present.length === 0 && (await ignoresAll(tree, pattern));
  return { entry, kind: isIgnored ? "ignored" : "excluded" };
}

export function matching(files: readonly string[], entry: string): string[] {
  const glob = Glob.of([entry]);
  const bases = anchorsOf(entry).map(({ base }) => base);
  return files.filter((file) => bases.some((base) => file.startsWith(base)) && glob.matches(file));
}

export function named(...patterns: string[]): GeneratedPath[] {
  return patterns.map((pattern) => ({ pattern }));
}

/** For `isGenerated`: one of the files is something that only the tool would write. */
export function markedBy(marker: RegExp): (files: string[]) => boolean {
  return (files) => files.some((file) => marker.test(file));
}

/** Tries the pattern with made-up names, at the top and further down. */
async function ignoresAll(tree: ProjectFiles, pattern: string): Promise<boolean> {
  const [first = pattern] = expandBraces(pattern);
  for (const depth of ["", "x/"]) {
    const sample = first.replaceAll("**/", depth).replace(/[*?]/g, "x");
    if (!(await tree.ignores(sample))) return false;
  }
  return true;
}
