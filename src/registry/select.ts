import { CheckpointError } from "../support/errors.ts";
import { didYouMean } from "../support/nearest.ts";
import { listOf, shorten, withoutRepeats } from "../support/text.ts";
import { REGISTRY_PATH, type Registry, type Task } from "./types.ts";

export interface Selection {
  /** Task names. Without them, the profile's tasks, or else the required ones. */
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
  if (tasks.length > 0) return withoutRepeats(tasks.map((name) => taskNamed(registry, name)));
  return ofProfile ?? [...registry.tasks.values()].filter((task) => task.required);
}

function offer(noun: string, names: string[]): string {
  return names.length > 0 ? `Its ${noun} are ${listOf(names, 12)}.` : `It has no ${noun} yet.`;
}
