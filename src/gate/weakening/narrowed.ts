import { posix } from "node:path";
import { anchorsOf, Glob, matcherOf, splitEntries } from "../../inputs/glob.ts";
import { expandBraces } from "../../registry/braces.ts";
import type { Task } from "../../registry/types.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { Place } from "./places.ts";

// Patterns are compared by what they match, not by their text: `src` is `src/**`. To find out, each
// is turned into sample paths, with a character that no real pattern holds in place of wildcards.
const ANY = "\u0001";
const SAMPLED_CONTENTS = new RegExp(`(/${ANY}+)+$`);

export interface Definition {
  task: Task;
  exclude: string[];
}

/** The entries of a list that match something which `others` does not. */
export function unmatchedEntries(entries: string[], others: string[]): string[] {
  const [isMatched, isMatchedByOthers] = [matcherOf(entries), matcherOf(others)];
  const escapes = (pattern: string): boolean =>
    samplesOf(pattern).some((path) => isMatched(path) && !isMatchedByOthers(path));
  return [...splitEntries(entries).wanted, ...splitEntries(others).unwanted].filter(escapes);
}

/** How a task's lists have come to match less, even where no such file exists yet. */
export function narrowedEntries(
  { task: old, exclude }: Definition,
  now: Task,
  places: ReadonlyMap<string, Place>,
): string[] {
  const placeOf = (pattern: string): Place | undefined => places.get(baseOf(pattern));
  const excluded = Glob.of(exclude);
  const sentences: string[] = [];

  for (const key of ["files", "optionalFiles"] as const) {
    const wasInput = matcherOf(old[key]);
    for (const pattern of splitEntries(old[key]).wanted.flatMap(expandBraces)) {
      const place = placeOf(pattern);
      // An entry of `files` has to go when what it names is deleted.
      if (place === "absent" && key === "files") continue;

      // Only an entry that names an ignored place reaches into it.
      const reaching = (list: string[]): string[] =>
        list
          .flatMap(expandBraces)
          .filter((entry) => place !== "ignored" || entry[0] === "!" || placeOf(entry) === place);
      const [isRequired, isOptional] = [now.files, now.optionalFiles].map(reaching).map(matcherOf);
      const samples =
        place === "file"
          ? [pattern]
          : [...samplesOf(pattern), ...samplesOfOverlap(pattern, now)].filter(
              (path) => wasInput(path) && !excluded.matches(path),
            );

      const unrequired = samples.filter((path) => !isRequired?.(path));
      // Whether a file that is there still counts is known without samples.
      if (place !== "file" && unrequired.some((path) => !isOptional?.(path))) {
        sentences.push(`${key} no longer covers all of ${pattern}`);
      } else if (key === "files" && unrequired.some((path) => isOptional?.(path))) {
        sentences.push(`${pattern} moved to optionalFiles, and may now be absent`);
      }
    }
  }
  return withoutRepeats(sentences);
}

function baseOf(pattern: string): string {
  return anchorsOf(pattern)[0]?.base ?? "";
}

/** The shortest and a longer match. A plain last name is sampled as a folder, which it may be. */
function samplesOf(entry: string): string[] {
  return expandBraces(entry).flatMap((alternative) => {
    const pattern = /[*?]/.test(posix.basename(alternative)) ? alternative : `${alternative}/**`;
    const fill = (levels: string, letters: string): string =>
      posix.normalize(
        pattern
          .replace(/(?<=^|\/)\*\*$/, `**/${ANY}`)
          .replace(/(?<=^|\/)\*\*\//g, levels)
          .replace(/\*+/g, letters)
          .replaceAll("?", ANY),
      );
    return [fill("", ANY), fill(`${ANY}/${ANY}/${ANY}/`, ANY.repeat(9))];
  });
}

/** Paths that may lie both in `pattern` and in one of the task's `!` entries. */
function samplesOfOverlap(pattern: string, { files, optionalFiles }: Task): string[] {
  const base = baseOf(pattern);
  const leaf = posix.basename(samplesOf(pattern)[0] ?? "");
  const withLeaf = (path: string): string => {
    const folder = path.replace(SAMPLED_CONTENTS, "");
    // A name with an extension is taken for a file: `!**/README.md` takes nothing from `**/*.js`.
    return posix.extname(folder) === "" ? `${folder}/${leaf}` : path;
  };
  return splitEntries([...files, ...optionalFiles])
    .unwanted.flatMap(samplesOf)
    .flatMap((path) => [path, withLeaf(path)])
    .flatMap((path) => [path, posix.join(base, path)]);
}
