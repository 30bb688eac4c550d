import { prerequisitesOf, withPrerequisites } from "../registry/graph.ts";
import type { Registry, Task } from "../registry/types.ts";

/** Calls `work` for each task, up to `jobs` at once, but never two in `conflict`. `tasks` come with prerequisites first. */
export async function inDependencyOrder(
  registry: Registry,
  tasks: readonly Task[],
  { jobs, conflict }: { jobs: number; conflict: (a: Task, b: Task) => boolean },
  work: (task: Task) => Promise<void>,
): Promise<void> {
  const awaited = nearestAmong(registry, tasks);
  const waiting = new Set(tasks);
  const running = new Map<Task, Promise<void>>();
  const errors: unknown[] = [];
  const isOpen = (task: Task): boolean => waiting.has(task) || running.has(task);
  const canStart = (task: Task): boolean => {
    if (awaited.get(task)?.some(isOpen)) return false;
    return ![...running.keys()].some((other) => conflict(task, other));
  };

  while (running.size > 0 || (waiting.size > 0 && errors.length === 0)) {
    for (const task of waiting) {
      if (running.size >= jobs || errors.length > 0) break;
      if (!canStart(task)) continue;
      waiting.delete(task);
      const ended = work(task).catch((error: unknown) => void errors.push(error));
      running.set(
        task,
        ended.finally(() => running.delete(task)),
      );
    }
    await Promise.race(running.values());
  }
  // Thrown only now, so that the checks that had started are recorded.
  if (errors.length > 0) throw errors[0];
}

/** Each task's nearest prerequisites among `tasks`, looking through those that are not to run. */
function nearestAmong(registry: Registry, tasks: readonly Task[]): Map<Task, Task[]> {
  const scheduled = new Set(tasks);
  const nearest = new Map<Task, Task[]>();
  for (const task of withPrerequisites(registry, tasks)) {
    const found = prerequisitesOf(registry, task).flatMap((need) =>
      scheduled.has(need) ? [need] : (nearest.get(need) ?? []),
    );
    nearest.set(task, [...new Set(found)]);
  }
  return nearest;
}
