import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { expandBraces } from "../../registry/braces.ts";
import { spellsOutside } from "../../support/paths.ts";
import type { Folder, Survey } from "./survey.ts";
import type { GeneratedPath } from "./types.ts";

export interface Ruling {
  /** A registry entry, relative to the root. */
  entry: string;
  /** `kept`: it holds a tracked file, or one that may be a source, and must stay an input. */
  kind: "ignored" | "droppable" | "kept";
}

/** Nothing for a pattern that is no part of the project, or is the whole folder. */
export async function ruleOn(
  folder: Folder,
  generatedPath: GeneratedPath,
): Promise<Ruling | undefined> {
  const { survey } = folder;
  const pattern = folder.fromRoot(generatedPath.pattern);
  const entry = pattern.replace(/\/$/, "");
  const isOutside = spellsOutside(generatedPath.pattern) || spellsOutside(entry);
  if (isOutside || entry === folder.path || /^[!*/]*$|^!/.test(entry)) return undefined;

  const present = matching(survey.files, entry);
  const mayBeSource =
    generatedPath.isShared ||
    (present.length > 0 && generatedPath.isGenerated?.(present) === false);
  if (mayBeSource || matching(survey.tracked, entry).length > 0) return { entry, kind: "kept" };
  const isIgnored = present.length === 0 && (await ignoresAll(survey, pattern));
  return { entry, kind: isIgnored ? "ignored" : "droppable" };
}

export function matching(files: readonly string[], entry: string): string[] {
  const glob = Glob.of([entry]);
  const bases = anchorsOf(entry).map(({ base }) => base);
  return files.filter((file) => bases.some((base) => file.startsWith(base)) && glob.matches(file));
}

/** For `isGenerated`: one of the files is something that only the tool would write. */
export function markedBy(marker: RegExp): (files: string[]) => boolean {
  return (files) => files.some((file) => marker.test(file));
}

/** Tries the pattern with made-up names, at the top and further down. */
async function ignoresAll(survey: Survey, pattern: string): Promise<boolean> {
  const [first = pattern] = expandBraces(pattern);
  for (const depth of ["", "x/"]) {
    const sample = first.replaceAll("**/", depth).replace(/[*?]/g, "x");
    if (!(await survey.ignores(sample))) return false;
  }
  return true;
}
