import { posix } from "node:path";
import type { Habit } from "./types.ts";

/** Longer ranges become a wildcard, to stay within the limit on alternatives. */
const LONGEST_RANGE = 26;

/** Not a route's parameter, as in `app/[id]/page.tsx` or `[slug].tsx`. */
const CHARACTER_CLASS = /(?!(?<![^/[])\[[a-z]{2}[\w-]*\](?![^./\]]))\[([!^]?)([\w-]+)\]/gi;

type Rewrite = (pattern: string, cwd: string) => string;

/** In this order: the later ones tidy the braces that the earlier ones write. */
const REWRITES: [Habit, Rewrite][] = [
  ["padding", (pattern) => pattern.trim().replace(/^(["'])(.+)\1$/, "$2")],
  ["pathspec", (pattern) => pattern.replace(/^:(\(glob\)|\(top\)|\/)/, "")],
  ["placeholder", withoutPlaceholder],
  // The registry has read each backslash as a slash, so `.*\.ts$` arrives as `.*/.ts$`.
  [
    "regular-expression",
    (pattern) => pattern.replace(/^\^?(.*\/)?\.[*+]\/(\.[\w()|]+)\$?$/, "$1**/*$2"),
  ],
  ["escape", (pattern) => pattern.replace(/\/([\]) ])/g, "$1").replace(/\[([[\]()])\]/g, "$1")],
  ["extglob", withoutExtglobs],
  ["character-class", (pattern) => pattern.replace(CHARACTER_CLASS, classAsBraces)],
  ["malformed-braces", withWellFormedBraces],
  ["space-in-braces", withoutSpacesInBraces],
  ["partial-globstar", (pattern) => pattern.replace(/(^|\/)\*\*(?=[^*/])/g, "$1**/*")],
  ["three-dots", (pattern) => pattern.replace(/(^|\/)\.\.\.$/, "$1**")],
];

export interface Translation {
  habits: Habit[];
  entries: string[];
}

/** What an entry would mean to the tool whose syntax it has. Whether it was meant so is left open. */
export function translate(entry: string, cwd: string): Translation | undefined {
  const habits = new Set<Habit>();
  const entries = withPlainNegation(entry, habits).map((each) => {
    const sign = each.startsWith("!") ? "!" : "";
    let pattern = each.slice(sign.length);
    for (const [habit, rewrite] of REWRITES) {
      const rewritten = rewrite(pattern, cwd);
      if (rewritten !== pattern) habits.add(habit);
      pattern = rewritten;
    }
    return sign + pattern;
  });
  const isEmpty = entries.some((each) => each === "" || each === "!");
  return habits.size === 0 || isEmpty ? undefined : { habits: [...habits], entries };
}

/** Git's `:!docs`, and the shell's `src/!(*.test).ts`, which takes two entries. */
function withPlainNegation(entry: string, habits: Set<Habit>): string[] {
  const pathspec = /^:(?:[!^]|\(exclude\))(.+)$/.exec(entry);
  if (pathspec) {
    habits.add("pathspec");
    return [`!${pathspec[1]}`];
  }
  const group = /!\(([^()/]+)\)/.exec(entry);
  // `!(shop)/cart` leaves out a folder that has parentheses in its name.
  if (!group || (entry.startsWith("!") && (group.index > 0 || !/[*|]/.test(group[0]))))
    return [entry];
  habits.add("extglob");
  const around = (middle: string): string =>
    entry.slice(0, group.index) + middle + entry.slice(group.index + group[0].length);
  return [around("*"), `!${around(braces((group[1] ?? "").split("|")))}`];
}

/** Those of Nx, Turborepo, Jest and the shell. */
function withoutPlaceholder(pattern: string, cwd: string): string {
  if (pattern === "$TURBO_DEFAULT$") return posix.join(cwd, "**");
  const inProject = /^(\{projectRoot\}|<rootDir>)(\/|$)/.exec(pattern);
  if (inProject) return posix.join(cwd, pattern.slice(inProject[0].length) || "**");
  return pattern.replace(/^(\{workspaceRoot\}|\$TURBO_ROOT\$|\$PWD|\$\{PWD\}|\$\(pwd\))\//, "");
}

function withoutExtglobs(pattern: string): string {
  return pattern.replace(/([@+?*]?)\(([^()/]+)\)/g, (whole, sign: string, inner: string) => {
    const choices = inner.split("|");
    // `app/(shop)` is a folder, and `*(1).png` a copy of a picture.
    if (choices.length === 1 && (sign === "" || sign === "*")) return whole;
    if (sign === "*") return `*${braces(choices)}`;
    return braces(sign === "?" ? ["", ...choices] : choices);
  });
}

function classAsBraces(_whole: string, negation: string, members: string): string {
  const characters = [...members.matchAll(/(.)-(.)|./g)].flatMap(([one, from, to]) =>
    from && to ? range(from.charCodeAt(0), to.charCodeAt(0)).map(characterAt) : [one],
  );
  const isWide = negation !== "" || characters.length === 0 || characters.length >= 10;
  return isWide ? "?" : braces([...new Set(characters)]);
}

/** `{1..3}`, `{js|ts}`, `*.{ts}` and `*.{js,ts`. */
function withWellFormedBraces(pattern: string): string {
  const closed = /\{[^{}]*$/.exec(pattern)?.[0].includes(",") ? `${pattern}}` : pattern;
  return closed.replace(/(?<![{$])\{([^{},]+)\}(?!\})/g, (_whole, inner: string) => {
    const [, from, to] = /^(\d{1,6})\.\.(\d{1,6})$/.exec(inner) ?? [];
    if (from === undefined) return braces(inner.split(/[|;]/));
    const numbers = range(Number(from), Number(to));
    if (numbers.length === 0 || numbers.length > LONGEST_RANGE) return "*";
    return braces(numbers.map((number) => String(number).padStart(from.length, "0")));
  });
}

function withoutSpacesInBraces(pattern: string): string {
  const pieces = pattern.split(/([{},])/);
  let depth = 0;
  const trimmed = pieces.map((piece) => {
    if (piece === "{") depth++;
    if (piece === "}") depth = Math.max(0, depth - 1);
    return depth > 0 ? piece.trim() : piece;
  });
  return trimmed.join("");
}

/** It stops one past `LONGEST_RANGE`. */
function range(from: number, to: number): number[] {
  const length = Math.min(Math.max(0, to - from + 1), LONGEST_RANGE + 1);
  return Array.from({ length }, (_, index) => from + index);
}

function characterAt(code: number): string {
  return String.fromCharCode(code);
}

function braces(choices: string[]): string {
  return choices.length === 1 ? (choices[0] ?? "") : `{${choices.join(",")}}`;
}
