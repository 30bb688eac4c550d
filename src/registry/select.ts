import { CheckpointError } from "../support/errors.ts";
import { didYouMean } from "../support/nearest.ts";
import { listOf, shorten, withoutRepeats } from "../support/text.ts";
import { REGISTRY_PATH, type Registry, type Task } from "./types.ts";

export interface Selection {
  /** Task names, or patterns with `*`. Without them, the profile's tasks, or else the required ones. */
  tasks?: readonly string[] | undefined;
  profile?: string | undefined;
}

export function taskNamed({ tasks }: Registry, name: string): Task {
  const task = tasks.get(name.normalize());
  if (task) return task;
  const advice = didYouMean(name, tasks.keys()) || ` ${offer("tasks", [...tasks.keys()])}`;
  const message = `No task "${shorten(name, 80)}" in ${REGISTRY_PATH}.${advice}`;
  throw new CheckpointError("unknown-task", message);
}

/** The task of this name, or those that a pattern such as `*:test` matches and that are not manual. */
export function tasksChosenBy(registry: Registry, word: string): Task[] {
  if (!word.includes("*")) return [taskNamed(registry, word)];
  const parts = word.normalize().split("*");
  const matching = [...registry.tasks.values()].filter(({ name }) => fits(name, parts));
  const chosen = matching.filter(({ manual }) => !manual);
  if (chosen.length > 0) return chosen;
  const advice =
    matching.length > 0
      ? `A pattern never chooses a manual task: name ${listOf(matching.map(({ name }) => name))} in full.`
      : offer("tasks", [...registry.tasks.keys()]);
  const message = `No task in ${REGISTRY_PATH} is chosen by "${shorten(word, 80)}". ${advice}`;
  throw new CheckpointError("unknown-task", message);
}

/** `parts` are what stands around a pattern's stars. A regular expression could backtrack for hours. */
function fits(name: string, [first = "", ...rest]: string[]): boolean {
  if (!name.startsWith(first)) return false;
  const last = rest.pop() ?? "";
  let from = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return name.slice(from).endsWith(last);
}

export function profileNamed(registry: Registry, name: string): Task[] {
  const members = registry.profiles.get(name.normalize());
  if (members) return members.map((member) => taskNamed(registry, member));
  const known = [...registry.profiles.keys()];
  const advice = didYouMean(name, known) || ` ${offer("profiles", known)}`;
  throw new CheckpointError(
    "unknown-profile",
    `No profile "${name}" in ${REGISTRY_PATH}.${advice}`,
  );
}

/** The tasks that must be `passed` for the gate to open. */
export function demandedTasks(registry: Registry, { tasks = [], profile }: Selection): Task[] {
  const ofProfile = profile === undefined ? undefined : profileNamed(registry, profile);
  if (tasks.length > 0)
    return withoutRepeats(tasks.flatMap((word) => tasksChosenBy(registry, word)));
  return ofProfile ?? [...registry.tasks.values()].filter((task) => task.required);
}

function offer(noun: string, names: string[]): string {
  return names.length > 0 ? `Its ${noun} are ${listOf(names, 12)}.` : `It has no ${noun} yet.`;
}
