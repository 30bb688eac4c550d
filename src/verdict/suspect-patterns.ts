import type { Entries, Habit, SuspectPattern, Suspicion } from "../inputs/suspects/types.ts";
import { listOf, shorten } from "../support/text.ts";
import type { Finding } from "./findings.ts";

const MOST_PATHS = 100;

const HABITS: Record<Habit, string> = {
  padding: "the spaces or quotes around it are part of the name",
  pathspec: "git's pathspecs are not understood",
  placeholder: "placeholders are not filled in",
  "regular-expression": "it is no regular expression",
  escape: "nothing needs an escape, and a backslash is read as /",
  extglob: "parentheses are ordinary characters",
  "character-class": "brackets are ordinary characters",
  "malformed-braces": "braces need a comma and an end, or they are ordinary characters",
  "space-in-braces": "a space in braces is part of the name",
  "partial-globstar": "** goes into folders only if it stands alone between slashes",
  "three-dots": "... is an ordinary name",
};

export function suspectPatternFinding(suspect: SuspectPattern): Finding {
  const { task, key, entry, suspicion, replacement } = suspect;
  const subject = `${JSON.stringify(shorten(entry, 120))} in "${key}"`;
  return {
    code: "suspect-pattern",
    task,
    message: `${subject} ${faultOf(suspicion)}. ${adviceOn(suspect)}`,
    paths: "paths" in suspicion ? suspicion.paths.slice(0, MOST_PATHS) : [],
    effect: "warns",
    fix: { key, entry, replacement },
  };
}

function faultOf(suspicion: Suspicion): string {
  const paths = "paths" in suspicion ? listOf(suspicion.paths) : "";
  switch (suspicion.kind) {
    case "habit":
      return `does not match what it seems to: ${suspicion.habits.map((habit) => HABITS[habit]).join("; ")}`;
    case "several-in-one":
      return "is read as one path";
    case "variable":
      return "is read as a path, and not as a variable";
    case "named-input":
      return 'is read as a path: there are no named inputs, and other tasks go in "needs"';
    case "negates-nothing":
      return 'leaves nothing out, since a "!" entry applies to its own list';
    case "negated":
      return `does not take ${paths} back in, since a "!" entry applies to its whole list`;
    case "top-level-only":
      return `matches only in the root, and misses ${paths}`;
    case "relative-to-cwd":
      return `is relative to the root and not to "cwd", so it misses ${paths}`;
    case "case":
      return `differs in case from ${paths}`;
    case "ignored":
      return `passes over ${paths}, since a glob skips what git ignores`;
    case "hides-sources":
      return `hides the tracked ${paths}, so an edit there keeps the pass`;
  }
}

function adviceOn({ key, entry, replacement }: SuspectPattern): string {
  const { [key]: inPlace = [], ...elsewhere } = replacement;
  const added = inPlace.filter((other) => other !== entry);
  if (inPlace.includes(entry)) return `Add ${asJson({ [key]: added, ...elsewhere })}`;
  if (inPlace.length > 0) return `Write it as ${quoted(inPlace)}`;
  if (Object.keys(elsewhere).length > 0) return `Remove it, and add ${asJson(elsewhere)}`;
  return key.startsWith("expect.")
    ? "Narrow it to the reports alone"
    : "Remove it, and have git ignore what is generated there";
}

function asJson(entries: Entries): string {
  return Object.entries(entries)
    .filter(([, list]) => list.length > 0)
    .map(([key, list]) => `"${key}": [${quoted(list)}]`)
    .join(" and ");
}

function quoted(entries: string[]): string {
  const shown = entries.slice(0, MOST_PATHS);
  return shown.map((entry) => JSON.stringify(entry)).join(", ");
}
