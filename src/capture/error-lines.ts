import { shorten } from "../support/text.ts";

const MOST_LINES = 6;
const MOST_LAST_LINES = 3;
const LONGEST_LINE = 240;
/** Patterns see no more of a line, so that a minified bundle in the output costs nothing. */
const LONGEST_READ = 1000;

/** What wrappers add to any failure, and what only repeats the code or the stack. */
const NOISE = [
  /^npm (error|ERR!|warn|WARN|notice)(?!.*Missing script)|^\s*ELIFECYCLE|^info Visit /,
  /^error Command failed with exit code|^error: (script ".*" exited|[Rr]ecipe `.*` failed)/,
  /^\S*make(\[\d+\])?: (\*\*\* .*Error \d+|Entering|Leaving)|^ninja: build stopped/,
  /^error: (could not compile|aborting due to|test failed, to rerun)/,
  /^\s+at \S|^\s*(\d+ +)?[|│]|^\s*\^+\s*$|^Node\.js v\d|^(> |\$ )\S[^\s@]*@\S* |^\s*throw /,
  /\b(warning|note)(\[\w+\])?:|\b0 errors?\b/i,
];
/** rustc gives a warning's place on a line of its own, as it does an error's. */
const PLACE_OF_WARNING = /^(?:warning|note)\b.*\n *--> .*$/gm;

/** A line that gives a cause. The number is how many lines after it belong to it. */
const CAUSES: [RegExp, number][] = [
  [/^CMake Error|^\* What went wrong:|^error(\[\w+\])?: .*/, 1],
  [/\b(fatal )?error( [A-Z]+\d+)?:|^\s+\d+:\d+ +error |^\[ERROR\] \S+:\[\d+/, 0],
  [/^(E +)?[\w.]*(Error|Exception)( \[\w+\])?: |\bERROR:|^(panic|fatal|FATAL):/, 0],
  [/: (command )?not found|: No such file|: Permission denied|No module named|Missing script/, 0],
  [/undefined reference to|^\S*make(\[\d+\])?: \*\*\*|^\[ERROR\] Failed to execute goal/, 0],
  [/^(vet: )?\S+\.\w+:\d+(:\d+)?:? \S|^\s*--> \S+:\d+/, 0],
  // A failing test, where the task does not count its tests and so has no list of failures.
  [/^\s*(FAIL(ED)?|--- FAIL:|not ok) +\S/, 0],
  [/^\[warn\] \S+$|^[Ww]ould reformat|^Diff in /, 0],
];
/** A line that says where the next cause is, as ESLint and Python print one. */
const PLACE = /^[^\s\\/]*[\\/]\S+\.\w+(:\d+)?$|^ {2}File ".+", line \d+/;

/** The lines of a failed check's plain output that say why: the first errors, or else its last words. */
export function errorLinesIn(output: string): string[] {
  const lines = output
    .replace(PLACE_OF_WARNING, "")
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LONGEST_READ).trimEnd())
    .filter((line) => line !== "" && !NOISE.some((noise) => noise.test(line)));
  const causes = new Set<string>();
  let place: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (causes.size >= MOST_LINES) break;
    const following = CAUSES.find(([cause]) => cause.test(line))?.[1];
    if (following === undefined) {
      if (PLACE.test(line)) place = line;
      continue;
    }
    // Ruff puts the rule on the line before its arrow.
    const lead = /^\s*--> /.test(line) ? lines[at - 1] : place;
    const rest = lines
      .slice(at + 1, at + 1 + following)
      .filter((next) => /^\s|^Exec|^Could/.test(next));
    for (const part of [lead, line, ...rest]) if (part) causes.add(part);
    place = undefined;
  }
  const chosen = causes.size > 0 ? [...causes].slice(0, MOST_LINES) : lines.slice(-MOST_LAST_LINES);
  return chosen.map((line) => shorten(line.trim().replace(/\s+/g, " "), LONGEST_LINE));
}
