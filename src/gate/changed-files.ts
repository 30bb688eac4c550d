import { posix } from "node:path";
import { type Command, commandsIn } from "../ecosystems/shell/parse.ts";
import type { Change } from "../git/changes.ts";
import { kindOfFile } from "../inputs/file-kinds.ts";
import { anchorsOf, Glob, matcherOf, splitEntries } from "../inputs/glob.ts";
import { ownFiles } from "../inputs/own-files.ts";
import { normalizeEntry } from "../registry/normalize.ts";
import type { Registry, Task } from "../registry/types.ts";
import { listOf } from "../support/text.ts";
import type { Finding } from "../verdict/findings.ts";
import type { Script } from "./weakening/scripts.ts";

/** Programs whose commands are written in a file of a fixed name. */
const RECIPE_FILES = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile", ".justfile"]],
]);

/** Its path is relative to the root. */
export interface ChangedFile extends Change {
  /** The demanded tasks whose pass depends on it, directly or through a prerequisite. */
  coveredBy: string[];
  /** False for the registry, the guides, what `exclude` lists, and prose that a task leaves out. */
  needsCheck: boolean;
}

/** Tells whether a change is one to the task's own inputs. */
export function coverageMatcher(
  registry: Registry,
  task: Task,
  inputs: { files(): readonly { path: string }[] },
): (change: Change) => boolean {
  // Folders are included, because git reports a changed submodule by its folder alone.
  const present = new Set<string>();
  for (const file of inputs.files()) {
    for (let path = file.path; path !== "." && !present.has(path); path = posix.dirname(path)) {
      present.add(path);
    }
  }

  const lists = [task.files, task.optionalFiles];
  const anchors = splitEntries(lists.flat()).wanted.flatMap(anchorsOf);
  const named = new Set(anchors.map(({ base }) => base));
  const matchers = lists.map(matcherOf);
  const isOutput = matcherOf(task.outputs);
  const isExempt = exemptionMatcher(registry);
  const wouldMatch = (path: string): boolean =>
    !isOutput(path) && (named.has(path) || (!isExempt(path) && matchers.some((has) => has(path))));
  return ({ path, change }) => (change === "removed" ? wouldMatch(path) : present.has(path));
}

export function exemptionMatcher(registry: Registry): (path: string) => boolean {
  const exempt = ownFiles(registry).or(Glob.of(registry.exclude));
  return (path) => exempt.matches(path);
}

/** Prose, pictures and settings that a `!` entry leaves out. That was reviewed once, as `weakened`. */
export function leftOutMatcher(tasks: readonly Task[]): (path: string) => boolean {
  const leftOut = Glob.of(tasks.flatMap(({ files }) => splitEntries(files).unwanted));
  return (path) => kindOfFile(path) !== undefined && leftOut.matches(path);
}

export function uncovered(files: readonly ChangedFile[]): Finding[] {
  const paths = files.filter((file) => file.needsCheck && file.coveredBy.length === 0).map(pathOf);
  if (paths.length === 0) return [];
  const message = `${listOf(paths)} changed, and no demanded check has ${paths.length === 1 ? "it" : "them"} as an input`;
  return [{ code: "uncovered", task: null, message, paths, effect: "warns" }];
}

export function outOfScope(changes: readonly Change[], scope: readonly string[]): Finding[] {
  if (scope.length === 0) return [];
  const entries = scope.map(normalizeEntry);
  const isInScope = matcherOf(
    splitEntries(entries).wanted.length > 0 ? entries : ["**", ...entries],
  );
  const paths = changes.map(pathOf).filter((path) => !isInScope(path));
  if (paths.length === 0) return [];
  const message = `${listOf(paths)} changed, outside the scope ${listOf(scope, 6)}`;
  return [{ code: "out-of-scope", task: null, message, paths, effect: "blocks" }];
}

/** Finds edits to the files that the task's argv names, and those that its package scripts call. */
export function scriptChanged(
  task: Task,
  own: { files: string[]; packageScripts: Script[] },
  changes: readonly Change[],
): Finding[] {
  const commands: Command[] = [
    { words: task.argv, folder: task.cwd },
    ...own.packageScripts.flatMap(({ file, text }) => commandsIn(text, posix.dirname(file))),
  ];
  const called = commands.flatMap(filesRunBy);
  const scripts = new Set([...own.files, ...called].map((path) => path.normalize()));
  const paths = changes
    .filter(({ path, change }) => change === "modified" && scripts.has(path))
    .map(pathOf);
  if (paths.length === 0) return [];
  const message = `${listOf(paths)}, which it runs, ${paths.length === 1 ? "was" : "were"} edited`;
  return [{ code: "script-changed", task: task.name, message, paths, effect: "warns" }];
}

function filesRunBy({ words, folder }: Command): string[] {
  const names = RECIPE_FILES.get(words[0] ?? "") ?? words.slice(0, 2);
  return names.map((name) => posix.join(folder, name));
}

function pathOf({ path }: Change): string {
  return path;
}
