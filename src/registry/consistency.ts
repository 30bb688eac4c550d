import { caseFolded } from "../support/file-names.ts";
import { didYouMean } from "../support/nearest.ts";
import { spellsOutside } from "../support/paths.ts";
import { shorten } from "../support/text.ts";
import { alternativeCount, MOST_ALTERNATIVES } from "./braces.ts";
import type { JsonPath, Mistake } from "./document.ts";
import { nameOf } from "./explain.ts";
import { findCycle } from "./graph.ts";
import type { RegistryFile } from "./keys.ts";
import { isNegated } from "./normalize.ts";
import { isTaskName, NAME_RULE, REPORT_KEYS, type Registry } from "./types.ts";

// Braces multiply: one megabyte of them can stand for twenty million entries.
const MOST_ENTRIES = 250_000;
const MOST_CHARACTERS = 64 * 2 ** 20;
/** No system enters a folder by a longer path. */
const LONGEST_CWD = 4096;

/** What the braces so far would add up to. */
interface SpelledOut {
  entries: number;
  characters: number;
}

/** The mistakes that a schema cannot see. */
export function* inconsistencies(file: RegistryFile, registry: Registry): Generator<Mistake> {
  const spelledOut = { entries: 0, characters: 0 };
  yield* badNames("tasks", Object.keys(file.tasks));
  yield* badNames("profiles", Object.keys(file.profiles ?? {}));
  for (const [name, task] of Object.entries(file.tasks)) {
    if (Array.isArray(task)) continue;
    if ((task.cwd?.length ?? 0) > LONGEST_CWD) {
      const message = `the "cwd" of ${name} has over ${LONGEST_CWD} characters. Name a folder.`;
      yield { path: ["tasks", name, "cwd"], message };
    }
    yield* unknownTasks(["tasks", name, "needs"], task.needs, registry);
    const rebuild = ["tasks", name, "rebuild"];
    yield* badPatterns([...rebuild, "incremental"], task.rebuild?.incremental, {
      mayNegate: true,
      spelledOut,
    });
    yield* badPatterns([...rebuild, "remove"], task.rebuild?.remove, {
      mayNegate: false,
      spelledOut,
    });
    for (const key of ["files", "optionalFiles", "outputs", "allowRewrite"] as const) {
      yield* badPatterns(["tasks", name, key], task[key], { mayNegate: true, spelledOut });
    }
    for (const key of REPORT_KEYS) {
      const patterns = [task.expect?.[key]].flat().filter((item) => typeof item === "string");
      yield* badPatterns(["tasks", name, "expect", key], patterns, {
        mayNegate: false,
        spelledOut,
      });
    }
  }
  for (const [name, members] of Object.entries(file.profiles ?? {})) {
    yield* unknownTasks(["profiles", name], members, registry);
  }
  yield* badPatterns(["exclude"], file.exclude, { mayNegate: false, spelledOut });
  yield* badStoragePaths(registry);

  const cycle = findCycle(registry);
  if (cycle) {
    const message = `"needs" forms a cycle: ${cycle.join(" → ")}. Remove one of these links.`;
    yield { path: ["tasks", cycle[0] ?? "", "needs"], message };
  }
}

function* badNames(section: string, names: string[]): Generator<Mistake> {
  const byFoldedName = new Map<string, string>();
  for (const name of names) {
    const where = { path: [section, name], inKey: true };
    if (!isTaskName(name.normalize())) {
      yield { ...where, message: `the name "${shorten(name, 80)}" ${NAME_RULE}.` };
    }
    const folded = caseFolded(name);
    const twin = byFoldedName.get(folded);
    if (twin !== undefined) {
      const message = `"${name}" and "${twin}" differ only by case, so their files would collide. Rename one.`;
      yield { ...where, message };
    }
    byFoldedName.set(folded, name);
  }
}

function* unknownTasks(
  path: JsonPath,
  names: string[] | undefined,
  { tasks }: Registry,
): Generator<Mistake> {
  for (const [index, name] of (names ?? []).entries()) {
    if (tasks.has(name.normalize())) continue;
    const advice = didYouMean(name, tasks.keys()) || " Register it, or remove it here.";
    const message = `${nameOf(path)} names the unknown task "${name}".${advice}`;
    yield { path: [...path, index], message };
  }
}

function* badPatterns(
  list: JsonPath,
  patterns: string[] | undefined,
  { mayNegate, spelledOut }: { mayNegate: boolean; spelledOut: SpelledOut },
): Generator<Mistake> {
  for (const [index, pattern] of (patterns ?? []).entries()) {
    const path = [...list, index];
    const subject = `"${shorten(pattern, 60)}" in ${nameOf(list)}`;
    if (pattern === "!") yield { path, message: `${subject} excludes nothing. Add a path.` };
    if (isNegated(pattern) && !mayNegate) {
      yield { path, message: `${subject} cannot start with "!". List only what should match.` };
    }
    const alternatives = alternativeCount(pattern);
    if (alternatives > MOST_ALTERNATIVES) {
      const message = `${subject} has over ${MOST_ALTERNATIVES} alternatives. Use * instead.`;
      yield { path, message };
    }
    spelledOut.entries += alternatives - 1;
    spelledOut.characters += alternatives * pattern.length;
    if (spelledOut.entries > MOST_ENTRIES || spelledOut.characters > MOST_CHARACTERS) {
      const message = `with ${subject}, the registry's braces stand for over ${MOST_ENTRIES} entries or 64 MiB. Use * instead.`;
      yield { path, message };
    }
  }
}

function* badStoragePaths({ state, evidence }: Registry): Generator<Mistake> {
  for (const [key, path] of Object.entries({ state, evidence })) {
    const isTaken = /^(\.|checks|checks\/registry\.json)$|(^|\/)\.git(\/|$)/i.test(path);
    if (spellsOutside(path) || isTaken) {
      const message = `${key} is "${path}", but must be a path of its own inside the project, such as ".checkpoint/${key}".`;
      yield { path: [key], message };
    }
  }
  if (`${state}/`.startsWith(`${evidence}/`) || evidence.startsWith(`${state}/`)) {
    const message = `state ("${state}") and evidence ("${evidence}") overlap. Put them side by side.`;
    yield { path: ["state"], message };
  }
}
