import type { Discovery } from "../ecosystems/discovery/discover.ts";
import { alreadyRunBy } from "../ecosystems/discovery/run-once.ts";
import type { Candidate } from "../ecosystems/discovery/types.ts";
import type { Registry, Task } from "../registry/types.ts";
import { caseFolded } from "../support/file-names.ts";
import { legalName, namesFor } from "./task-names.ts";
import { namingTests } from "./test-naming.ts";

const WAS_REMOVED = "it was removed";

// What differs between the spellings of one command. They are matched in its words, joined by NUL.
const SCRIPT_HOOK_FLAG = /^--(ignore-scripts|config\.enable-pre-post-scripts=false)$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun(?=\0run))\0(run(-script)?\0)?/;
/** `uv run`, `python3 -m` or `.venv/bin/`, before a Python tool. */
const PYTHON_LAUNCHER =
  /^((uv|poetry|pdm)\0run\0)?([^\0]*python[\d.]*\0-m\0|\.?venv\/\w+\/)?(?=pytest|unittest|ruff|mypy)/;
const BUILD_WRAPPER = /^(?:sh\0)?(?:\.\/)?(mvn|gradle)w/;
const WITH_B_FLAG = /^(make|mvn)\0-B/;

export type Registration =
  | { kind: "new"; name: string }
  /** A task runs this command. */
  | { kind: "known"; name: string; task: Task }
  /** A task of the user's stands in its place. */
  | { kind: "replaced"; name: string; task: Task; reason: string }
  | { kind: "removed"; name: string; reason: string };

type Command = Pick<Task, "name" | "argv" | "cwd">;

/** Which candidates are registered already, under whatever name, and what to call the others. */
export function registrationsOf(
  discovery: Discovery,
  registry: Registry,
): Map<Candidate, Registration> {
  const registrations = matchByCommand(discovery, registry);
  const unmatched = discovery.candidates.filter((candidate) => !registrations.has(candidate));
  const byName = matchByName(unmatched, registry, [...registrations.values()]);
  return new Map([...registrations, ...byName]);
}

/** The candidates whose command, or all of whose work, belongs to a task or to a removed one. */
function matchByCommand(discovery: Discovery, registry: Registry): Map<Candidate, Registration> {
  const tasks = [...registry.tasks.values()];
  const work = new Map<Command, Set<string>>();
  for (const task of [...tasks, ...registry.removed]) {
    work.set(task, discovery.workOf({ words: task.argv, folder: task.cwd }));
  }

  const registrationOf = (candidate: Candidate): Registration | undefined => {
    const own = [...discovery.workOf(candidate.calls[0].command)];
    const doesItsWork = (other: Command): boolean =>
      own.length > 0 && own.every((item) => work.get(other)?.has(item));
    const runsIt = (other: Command): boolean => isSameCommand(other, candidate);

    const same = tasks.find(runsIt);
    if (same) return { kind: "known", name: same.name, task: same };
    const removed = registry.removed.find(runsIt) ?? registry.removed.find(doesItsWork);
    if (removed) return { kind: "removed", name: removed.name, reason: WAS_REMOVED };
    const task = tasks.find(doesItsWork);
    if (!task) return undefined;
    const reason = alreadyRunBy([task.name]);
    return { kind: "replaced", name: legalName(candidate.name), task, reason };
  };

  const registrations = new Map<Candidate, Registration>();
  for (const candidate of discovery.candidates) {
    const registration = registrationOf(candidate);
    if (registration) registrations.set(candidate, registration);
  }
  return registrations;
}

/**
 * Gives each candidate the first of its names that no other candidate has. A task of that name is
 * taken for the user's version of it.
 */
function matchByName(
  candidates: Candidate[],
  registry: Registry,
  matched: Registration[],
): Map<Candidate, Registration> {
  const tasks = new Map([...registry.tasks.values()].map((task) => [caseFolded(task.name), task]));
  const removed = new Set(registry.removed.map(({ name }) => caseFolded(name)));
  const commands = new Map([...tasks].map(([key, { argv }]) => [key, argv]));
  const taken = new Set(
    matched.filter(({ kind }) => kind === "known").map(({ name }) => caseFolded(name)),
  );

  const registrationAs = (name: string): Registration => {
    const task = tasks.get(caseFolded(name));
    const reason = "a task of that name runs another command";
    if (task) return { kind: "replaced", name: task.name, task, reason };
    if (removed.has(caseFolded(name))) return { kind: "removed", name, reason: WAS_REMOVED };
    return { kind: "new", name };
  };

  const registrations = new Map<Candidate, Registration>();
  for (const candidate of candidates) {
    const rival = commands.get(caseFolded(legalName(candidate.name)));
    for (const name of namesFor(candidate, rival)) {
      const key = caseFolded(name);
      if (taken.has(key)) continue;
      taken.add(key);
      if (!commands.has(key)) commands.set(key, candidate.definition.argv);
      registrations.set(candidate, registrationAs(name));
      break;
    }
  }
  return registrations;
}

function isSameCommand({ name, argv, cwd }: Command, candidate: Candidate): boolean {
  if (cwd !== candidate.folder.path) return false;
  const forms = [candidate.definition, namingTests(candidate, name).definition];
  return forms.some((form) => identityOf(form.argv) === identityOf(argv));
}

/** Equal for the usual spellings of one command, such as `npm test` and `pnpm run test`. */
function identityOf(argv: string[]): string {
  return argv
    .filter((word) => !SCRIPT_HOOK_FLAG.test(word))
    .join("\0")
    .replace(SCRIPT_RUNNER, "script\0")
    .replace(PYTHON_LAUNCHER, "")
    .replace(BUILD_WRAPPER, "$1")
    .replace(WITH_B_FLAG, "$1");
}
