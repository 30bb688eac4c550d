import type { Candidate } from "../ecosystems/discovery/types.ts";
import type { Registry, Task } from "../registry/types.ts";
import { TASK_NAME } from "../registry/types.ts";
import { caseFolded } from "../support/file-names.ts";

const LONGEST_NAME = 64;

/** `known`: a task runs this command. `taken`: a task has this name, but runs another command. */
export type Registration =
  { kind: "known" | "taken"; name: string; task: Task } | { kind: "new"; name: string };

/** Which candidates are registered already, under whatever name, and what to call the others. */
export function registrationsOf(
  candidates: Candidate[],
  registry: Registry,
): Map<Candidate, Registration> {
  const tasks = [...registry.tasks.values()];
  const byCommand = new Map(tasks.toReversed().map((task) => [identityOf(task), task]));
  const registrations = new Map<Candidate, Registration>();
  const unclaimed = new Map(tasks.map((task) => [caseFolded(task.name), task]));
  for (const candidate of candidates) {
    const task = byCommand.get(identityOf({ ...candidate.definition, cwd: candidate.folder.path }));
    if (!task) continue;
    registrations.set(candidate, { kind: "known", name: task.name, task });
    unclaimed.delete(caseFolded(task.name));
  }

  const inUse = new Set(tasks.map(({ name }) => caseFolded(name)));
  for (const candidate of candidates.filter((other) => !registrations.has(other))) {
    for (const name of namesFor(candidate)) {
      const task = unclaimed.get(caseFolded(name));
      if (!task && inUse.has(caseFolded(name))) continue;
      registrations.set(
        candidate,
        task ? { kind: "taken", name: task.name, task } : { kind: "new", name },
      );
      unclaimed.delete(caseFolded(name));
      inUse.add(caseFolded(name));
      break;
    }
  }
  return registrations;
}

/** Equal for the usual spellings of one command, such as `npm test` and `pnpm run test`. */
function identityOf({ argv, cwd }: Pick<Task, "argv" | "cwd">): string {
  const command = argv
    .join("\0")
    .replace(/^(npm|pnpm|yarn|bun(?=\0run))\0(run(-script)?\0)?/, "script\0")
    .replace(/^((uv|poetry|pdm)\0run\0)?([^\0]*python[\d.]*\0-m\0)?pytest/, "pytest")
    .replace(/^(sh\0)?(\.\/)?(mvn|gradle)w/, "$3")
    .replace(/^(make|mvn)\0-B/, "$1");
  return `${cwd}\0${command}`;
}

function* namesFor({ name, tool }: Candidate): Generator<string> {
  yield legal(name);
  yield legal(`${tool}:${name}`);
  for (let number = 2; ; number++) yield legal(name, `-${number}`);
}

function legal(name: string, suffix = ""): string {
  const plain = name.normalize().replace(/[^\p{L}\p{M}\p{N}._:-]+/gu, "-");
  const characters = [...plain.replace(/^[^\p{L}\p{N}]+/u, "")];
  const result = characters.slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
  return TASK_NAME.test(result) ? result : `check${suffix}`;
}
