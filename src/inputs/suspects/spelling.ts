import { expandBraces, MOST_ALTERNATIVES } from "../../registry/braces.ts";
import { normalizeEntry } from "../../registry/normalize.ts";
import { matcherOf, splitEntries } from "../glob.ts";
import { translate } from "./habits.ts";
import type { Subject } from "./subject.ts";
import type { Diagnosis, Habit } from "./types.ts";

// Entries that are written in another tool's syntax. Any of these may also be the real name of a
// file, so the files decide.

/** `app/[id]` and `{slug}.json` are common names, also where no such file exists yet. */
const MAY_BE_A_NAME: Habit[] = ["character-class", "malformed-braces", "escape"];
const VARIABLE = /^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})$/;
const NAMED_INPUT = /^(\^[\w:-]+|default|production|sharedGlobals)$/;

export async function foreignSyntax(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, entry, pattern, task, matches } = subject;
  const translation = translate(entry, task?.cwd ?? ".");
  if (!translation) return undefined;
  const { habits } = translation;
  const entries = translation.entries.map(normalizeEntry);
  const meant = entries.flatMap((each) => expandBraces(each.replace(/^!/, "")));
  const cannotNegate = key === "exclude" || key.startsWith("expect.");
  if (meant.length > MOST_ALTERNATIVES || (cannotNegate && entries.length > 1)) return undefined;

  // In `*.{js, ts}`, only what `* ts` matches can show that the space is meant.
  const kept = new Set(meant);
  const changed = expandBraces(pattern).filter((alternative) => !kept.has(alternative));
  // `**.js` does match at the top level, which shows nothing.
  if (!habits.includes("partial-globstar") && (await matchesAny(subject, changed)))
    return undefined;

  const hasWildcardInName = /[*?]/.test(pattern.split("/").at(-1)?.replace("**", "") ?? "");
  const isCertain =
    habits.some((habit) => !MAY_BE_A_NAME.includes(habit)) ||
    (hasWildcardInName && /[[{][^/]*$/.test(pattern));
  if (!isCertain && (await matches.of(entries[0]?.replace(/^!/, "") ?? "")).length === 0)
    return undefined;
  return { suspicion: { kind: "habit", habits }, replacement: { [key]: entries } };
}

/** "src test" and "*.js,*.ts". */
export async function severalInOne(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, pattern, sign, matches } = subject;
  if (!/[\s,;|]/.test(pattern) || /[{(]/.test(pattern)) return undefined;
  const parts = pattern.split(/[\s,;|]+/).filter(Boolean);
  if (parts.length < 2 || (await matches.of(pattern)).length > 0) return undefined;
  for (const part of parts) {
    const isThere = (await matches.exists(part)) || (await matches.of(part)).length > 0;
    if (!isThere) return undefined;
  }
  const entries = parts.map((part) => normalizeEntry(sign + part));
  return { suspicion: { kind: "several-in-one" }, replacement: { [key]: entries } };
}

/** Turborepo's `$NODE_ENV`, and the names by which Nx refers to a set of inputs. */
export async function notAPath(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, entry, isDead } = subject;
  if (!isDead) return undefined;
  const [, bare, braced] = VARIABLE.exec(entry) ?? [];
  const variable = bare ?? braced;
  if (variable) return { suspicion: { kind: "variable" }, replacement: { env: [variable] } };
  // An absent folder named `production` is what `optionalFiles` is for.
  if (!NAMED_INPUT.test(entry) || (key !== "files" && !entry.startsWith("^"))) return undefined;
  // What the name stood for is unknown, and every file is the one answer that misses nothing.
  return { suspicion: { kind: "named-input" }, replacement: { [key]: ["**"] } };
}

export async function wrongCase(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, pattern, isDead, matches, isOverlooked } = subject;
  if (!isDead || /[{]/.test(pattern)) return undefined;
  const fits = matcherOf([pattern.toLowerCase()]);
  const paths = (await matches.of("**")).filter((path) => fits(path.toLowerCase()));
  const [sample] = paths;
  if (sample === undefined || !paths.some(isOverlooked)) return undefined;
  const respelled = pattern.replace(/[^*?/]+/g, (text) => {
    const at = sample.toLowerCase().indexOf(text.toLowerCase());
    return at < 0 ? text : sample.slice(at, at + text.length);
  });
  if (respelled === pattern || !matcherOf([respelled])(sample)) return undefined;
  return { suspicion: { kind: "case", paths }, replacement: { [key]: [respelled] } };
}

/** In `.gitignore` and Turborepo a later entry takes files back in, and a `!` reaches every list. */
export async function misplacedNegation(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, entry, pattern, sign, list, isDead, matches, isInput } = subject;
  if (key === "optionalFiles" && sign && list.every((other) => other.startsWith("!"))) {
    return { suspicion: { kind: "negates-nothing" }, replacement: { files: [entry] } };
  }
  if (!isDead) return undefined;
  const isNegated = matcherOf(splitEntries(list).unwanted);
  const paths = (await matches.of(pattern)).filter((path) => isNegated(path) && !isInput(path));
  if (paths.length === 0) return undefined;
  const otherKey = key === "files" ? "optionalFiles" : "files";
  const isNegatedThere = matcherOf(splitEntries(subject.task?.[otherKey] ?? []).unwanted);
  // A file that is named counts, whatever is negated.
  const replacement = paths.some(isNegatedThere) ? { [key]: paths } : { [otherKey]: [entry] };
  return { suspicion: { kind: "negated", paths }, replacement };
}

async function matchesAny({ matches }: Subject, patterns: string[]): Promise<boolean> {
  for (const pattern of patterns) if ((await matches.of(pattern)).length > 0) return true;
  return false;
}
