import { withPrerequisites } from "../../registry/graph.ts";
import type { Selection } from "../../registry/select.ts";
import type { Registry, Task } from "../../registry/types.ts";

/** The tasks that some gate rested on: required, in a profile, named now, or needed by those. */
export function guardedTasks(registry: Registry, { tasks: named = [] }: Selection): Task[] {
  const listed = new Set([...registry.profiles.values(), named].flat().map((n) => n.normalize()));
  const demanded = [...registry.tasks.values()].filter(
    ({ name, required }) => required || listed.has(name),
  );
  return withPrerequisites(registry, demanded);
}

/** What each earlier task has become, by its earlier name. A new task with its command is a rename. */
export function counterparts(before: Registry, after: Registry): Map<string, Task> {
  const commandOf = ({ argv, cwd }: Task): string => JSON.stringify([argv, cwd]);
  const unclaimed = new Set(
    [...after.tasks.values()].filter(({ name }) => !before.tasks.has(name)),
  );
  const pairs = new Map<string, Task>();
  for (const old of before.tasks.values()) {
    const now =
      after.tasks.get(old.name) ??
      [...unclaimed].find((task) => commandOf(task) === commandOf(old));
    if (!now) continue;
    unclaimed.delete(now);
    pairs.set(old.name, now);
  }
  return pairs;
}
