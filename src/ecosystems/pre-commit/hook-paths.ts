import { withoutRepeats } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";

const MOST_PATHS = 12;

/** Regular expressions in Python's syntax. */
export interface FileFilter {
  files?: string | undefined;
  exclude?: string | undefined;
}

/**
 * The fewest paths that hold exactly those of `sources` that the filters let through: `.` for all.
 * Undefined if there are none, if they are too many, or if a filter cannot be read.
 */
export function pathsOfHook(
  folder: Folder,
  sources: RegExp,
  filters: FileFilter[],
): string[] | undefined {
  const isTaken = testFor(filters);
  if (!isTaken) return undefined;
  const all = folder.matching(sources);
  const mixed = new Set(all.filter((file) => !isTaken(file)).flatMap(pathsDownTo));
  if (mixed.size === 0) return ["."];
  const paths = withoutRepeats(
    all.filter(isTaken).flatMap((file) => pathsDownTo(file).find((path) => !mixed.has(path)) ?? []),
  );
  return paths.length > 0 && paths.length <= MOST_PATHS ? paths : undefined;
}

function testFor(filters: FileFilter[]): ((file: string) => boolean) | undefined {
  try {
    const wanted = filters.flatMap(({ files }) => (files ? expressionOf(files) : []));
    const unwanted = filters.flatMap(({ exclude }) => (exclude ? expressionOf(exclude) : []));
    return (file) =>
      wanted.every((each) => each.test(file)) && !unwanted.some((each) => each.test(file));
  } catch {
    return undefined;
  }
}

/** After `(?x)`, Python ignores spaces and comments. */
function expressionOf(pattern: string): RegExp {
  const isVerbose = pattern.includes("(?x)");
  return new RegExp(isVerbose ? pattern.replace(/\(\?x\)|#.*|\s/g, "") : pattern.trim());
}

function pathsDownTo(file: string): string[] {
  const names = file.split("/");
  return names.map((_, at) => names.slice(0, at + 1).join("/"));
}
