import { posix } from "node:path";
import { expandBraces } from "../../registry/braces.ts";
import { spellsOutside } from "../../support/paths.ts";
import { withoutRepeats } from "../../support/text.ts";
import { entryFor } from "../entry-for.ts";
import { anchorsOf } from "../glob.ts";
import type { Subject } from "./subject.ts";
import type { Diagnosis } from "./types.ts";

// Entries that are well written, but do not reach the files that they would in another tool.

/** Unlike `*.json` or `*.md`, these are seldom wanted from the root alone. */
const SOURCE_ENDING =
  /[.{,]([cm]?[jt]sx?|vue|svelte|s?css|pyi?|go|rs|java|kt|cs|[ch](pp)?|cc|rb|php|swift)[,}]?$/;
const MADE_AT_ANY_DEPTH = ["__pycache__", ".DS_Store"];
const EDITOR_COPY = /(\.(sw[a-p]|bak|orig)|~)$/;
/** A longer list, as of every kind of settings file, aims at no file in particular. */
const MOST_AIMED_ALTERNATIVES = 8;

/** In `.gitignore`, a pattern without a slash matches at any depth. */
export async function topLevelOnly(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, pattern, sign, addsInputs, isDead, matches, isInput, isOverlooked } = subject;
  const isOfKind = /^\*[^*/][^/]*$/.test(pattern) || MADE_AT_ANY_DEPTH.includes(pattern);
  if (!isOfKind || key.startsWith("expect.")) return undefined;
  const isLikely = addsInputs
    ? SOURCE_ENDING.test(pattern) || (isDead && key === "files")
    : !(await matches.isAtTop(pattern));
  if (!isLikely) return undefined;

  const deeper = await matches.of(`*/**/${pattern}`);
  // `["src", "*.ts"]` has its sources, and wants the settings files beside them.
  if (addsInputs && deeper.some(isInput)) return undefined;
  const paths = deeper.filter(addsInputs ? isOverlooked : isInput);
  if (paths.length === 0 || (await wouldHideSources(subject, `**/${pattern}`))) return undefined;
  const replacement = { [key]: [`${sign}**/${pattern}`] };
  return { suspicion: { kind: "top-level-only", paths }, replacement };
}

/** Turborepo's entries are relative to the package, and a shell's to where the command runs. */
export async function relativeToCwd(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, entry, pattern, sign, addsInputs, isDead, matches, isInput, isOverlooked } = subject;
  const cwd = subject.task?.cwd ?? ".";
  if (cwd === "." || pattern.startsWith("**") || `${pattern}/`.startsWith(`${cwd}/`))
    return undefined;
  const inCwd = posix.join(entryFor(cwd), pattern);
  if (spellsOutside(inCwd)) return undefined;
  if (!addsInputs && (await existsAtRoot(subject))) return undefined;

  const there = await matches.of(inCwd);
  const paths = key === "outputs" ? there : there.filter(addsInputs ? isOverlooked : isInput);
  if (paths.length === 0 || (await wouldHideSources(subject, inCwd))) return undefined;
  // If it matches in the root too, both may be meant, and one input too many does no harm.
  const entries = addsInputs && !isDead ? [entry, inCwd] : [sign + inCwd];
  return { suspicion: { kind: "relative-to-cwd", paths }, replacement: { [key]: entries } };
}

/** A glob passes over what git ignores, even where it aims at just that, as `.env*` does. */
export async function aimsAtIgnored(subject: Subject): Promise<Diagnosis | undefined> {
  const { key, entry, addsInputs, isDead, matches, isOverlooked } = subject;
  if (!addsInputs || !/[*?]/.test(entry)) return undefined;
  const alternatives = expandBraces(entry);
  const missed: string[] = [];
  for (const alternative of alternatives) {
    const names = alternative.split("/");
    const firstWild = names.findIndex((name) => /[*?]/.test(name));
    for (const [at, name] of names.entries()) {
      const levels = names.slice(0, at + 1);
      // `**/*.js` is not after the build, and `src/*` not after `.DS_Store`.
      const isAimed =
        /^\.?[\p{L}\p{N}_]/u.test(name) ||
        (/[^*?.]/.test(name) &&
          alternatives.length <= MOST_AIMED_ALTERNATIVES &&
          (isDead || !levels.includes("**")));
      if (firstWild < 0 || at < firstWild || !isAimed) continue;
      for (const node of await matches.ignoredOf(levels.join("/"))) {
        if (EDITOR_COPY.test(node.name)) continue;
        const named = [entryFor(node.path), ...names.slice(at + 1)].join("/");
        if ((await matches.of(named)).some(isOverlooked)) missed.push(named);
      }
    }
  }
  if (missed.length === 0) return undefined;
  const paths = withoutRepeats(missed);
  // They are absent from a fresh clone, where `files` would report them missing.
  const optionalFiles = key === "files" || isDead ? paths : [entry, ...paths];
  const replacement = { ...(key === "files" && !isDead && { files: [entry] }), optionalFiles };
  return { suspicion: { kind: "ignored", paths }, replacement };
}

/** Advice must never take a source out of the inputs. */
export async function wouldHideSources(
  { key, sign, matches }: Subject,
  pattern: string,
): Promise<boolean> {
  const hides = !sign && (key === "exclude" || key === "outputs");
  return hides && (await matches.sourcesOf([pattern])).length > 0;
}

async function existsAtRoot({ pattern, matches }: Subject): Promise<boolean> {
  for (const { base } of anchorsOf(pattern)) {
    if (base === "" ? await matches.isAtTop(pattern) : await matches.exists(base)) return true;
  }
  return false;
}
