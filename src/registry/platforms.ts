import { remembered } from "../support/memo.ts";
import { withPrerequisites } from "./graph.ts";
import type { Registry, Task } from "./types.ts";

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

const ELSEWHERE = new WeakMap<Registry, Map<Task, string[]>>();

/** "linux" covers "linux-x64", and so does "linux-x64". */
export function covers(listed: string, platform: string): boolean {
  return platform === listed || platform.startsWith(`${listed}-`);
}

/** If this machine cannot run the task, or something that it needs: the platforms that can. */
export function runsOnlyOn(registry: Registry, task: Task): string[] | undefined {
  return remembered(ELSEWHERE, registry, () => tasksOfOtherPlatforms(registry)).get(task);
}

function tasksOfOtherPlatforms(registry: Registry): Map<Task, string[]> {
  const byName = new Map<string, string[]>();
  const tasks = [...registry.tasks.values()];
  const isElsewhere = ({ platforms }: Task): boolean =>
    platforms.length > 0 && !platforms.some((listed) => covers(listed, THIS_PLATFORM));
  for (const task of tasks.some(isElsewhere) ? withPrerequisites(registry, tasks) : []) {
    const inherited = task.needs.map((name) => byName.get(name)).find(Boolean);
    const platforms = isElsewhere(task) ? task.platforms : inherited;
    if (platforms) byName.set(task.name, platforms);
  }
  return new Map(
    tasks.flatMap((task) => {
      const platforms = byName.get(task.name);
      return platforms ? [[task, platforms]] : [];
    }),
  );
}
