import { posix } from "node:path";
import type { Discovery } from "../ecosystems/discovery/discover.ts";
import { alreadyRunBy } from "../ecosystems/discovery/run-once.ts";
import type { Candidate } from "../ecosystems/discovery/types.ts";
import type { Registry, Task } from "../registry/types.ts";
import { isTaskName } from "../registry/types.ts";
import { caseFolded } from "../support/file-names.ts";
import { namingTests } from "./test-naming.ts";

const LONGEST_NAME = 64;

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
  const { candidates } = discovery;
  const tasks = [...registry.tasks.values()];
  const registrations = new Map<Candidate, Registration>();
  const unclaimed = new Map(tasks.map((task) => [caseFolded(task.name), task]));
  const workOf = ({ argv, cwd }: Command): Set<string> =>
    discovery.workOf({ words: argv, folder: cwd });
  const work = new Map(
    [...tasks, ...registry.removed].map((task): [Command, Set<string>] => [task, workOf(task)]),
  );

  for (const candidate of candidates) {
    const own = [...discovery.workOf(candidate.calls[0].command)];
    const doesItsWork = (other: Command): boolean =>
      own.length > 0 && own.every((item) => work.get(other)?.has(item));
    const runsIt = (other: Command): boolean => isSameCommand(other, candidate);
    const [task, doer] = [tasks.find(runsIt), tasks.find(doesItsWork)];
    const gone = registry.removed.find(runsIt) ?? registry.removed.find(doesItsWork);
    const name = legal(candidate.name);
    if (task) {
      registrations.set(candidate, { kind: "known", name: task.name, task });
      unclaimed.delete(caseFolded(task.name));
    } else if (gone) {
      registrations.set(candidate, { kind: "removed", name: gone.name, reason: "it was removed" });
    } else if (doer) {
      registrations.set(candidate, {
        kind: "replaced",
        name,
        task: doer,
        reason: alreadyRunBy([doer.name]),
      });
    }
  }

  const holders = new Map(tasks.map(({ name, argv }) => [caseFolded(name), argv]));
  const removed = new Set(registry.removed.map(({ name }) => caseFolded(name)));
  for (const candidate of candidates.filter((other) => !registrations.has(other))) {
    for (const name of namesFor(candidate, holders.get(caseFolded(legal(candidate.name))))) {
      const key = caseFolded(name);
      const task = unclaimed.get(key);
      if (!task && holders.has(key)) continue;
      const reason = task ? "a task of that name runs another command" : "it was removed";
      if (task) registrations.set(candidate, { kind: "replaced", name: task.name, task, reason });
      else
        registrations.set(
          candidate,
          removed.has(key) ? { kind: "removed", name, reason } : { kind: "new", name },
        );
      unclaimed.delete(key);
      holders.set(key, task?.argv ?? candidate.definition.argv);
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
    .filter((word) => !/^--(ignore-scripts|config\.enable-pre-post-scripts=false)$/.test(word))
    .join("\0")
    .replace(/^(npm|pnpm|yarn|bun(?=\0run))\0(run(-script)?\0)?/, "script\0")
    .replace(
      /^((uv|poetry|pdm)\0run\0)?([^\0]*python[\d.]*\0-m\0|\.?venv\/\w+\/)?(?=pytest|unittest|ruff|mypy)/,
      "",
    )
    .replace(/^(sh\0)?(\.\/)?(mvn|gradle)w/, "$3")
    .replace(/^(make|mvn)\0-B/, "$1");
}

/** `rival` is the command that has its name already. */
function* namesFor(
  { name, definition: { argv } }: Candidate,
  rival: string[] = [],
): Generator<string> {
  yield legal(name);
  const [program = ""] = argv;
  const own = argv
    .filter((word) => !rival.includes(word) && /[\p{L}\p{N}]/u.test(word))
    .slice(0, 2);
  if (program === rival[0] && own.length > 0) {
    yield legal(
      `${name}:${own
        .join("-")
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "")}`,
    );
  }
  yield legal(`${posix.basename(program).replace(/[\d.]+$/, "")}:${name}`);
  for (let number = 2; ; number++) yield legal(name, `-${number}`);
}

function legal(name: string, suffix = ""): string {
  const plain = name.normalize().replace(/[^\p{L}\p{M}\p{N}._:-]+/gu, "-");
  const characters = [...plain.replace(/^[^\p{L}\p{N}]+/u, "")];
  const result = characters.slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
  return isTaskName(result) ? result : `check${suffix}`;
}
