import type { Project } from "../project/project.ts";

/** An older commit may have the task that deploys, from before it was marked manual. */
export function withManualTasksOf({ registry }: Project, older: Project): Project {
  const tasks = new Map(older.registry.tasks);
  for (const [name, task] of tasks) {
    if (registry.tasks.get(name)?.manual) tasks.set(name, { ...task, manual: true });
  }
  return { ...older, registry: { ...older.registry, tasks } };
}
