import { remembered } from "../support/memo.ts";
import type { Registry, Task } from "./types.ts";

const CLEAN_TASKS = new WeakMap<Registry, Set<Task>>();

export function prerequisitesOf(registry: Registry, task: Task): Task[] {
  return task.needs.flatMap((name) => registry.tasks.get(name) ?? []);
}

/** The tasks and all that they need, each after its prerequisites and otherwise in order. */
export function withPrerequisites(registry: Registry, tasks: Iterable<Task>): Task[] {
  return walk(registry, tasks).ordered;
}

/** Those marked `clean`, and those that need one: what it builds is never in the working tree. */
export function cleanTasks(registry: Registry): ReadonlySet<Task> {
  return remembered(CLEAN_TASKS, registry, () => {
    const clean = new Set([...registry.tasks.values()].filter((task) => task.clean));
    if (clean.size === 0) return clean;
    for (const task of withPrerequisites(registry, registry.tasks.values())) {
      if (prerequisitesOf(registry, task).some((need) => clean.has(need))) clean.add(task);
    }
    return clean;
  });
}

export function findCycle(registry: Registry): string[] | undefined {
  return walk(registry, registry.tasks.values()).cycle;
}

/** Depth first with a stack of its own, since a chain may be thousands of tasks long. */
function walk(registry: Registry, tasks: Iterable<Task>): { ordered: Task[]; cycle?: string[] } {
  /** Of each task that was entered, the prerequisites that are still to be looked at. */
  const waitingFor = new Map<Task, Task[]>();
  const finished = new Set<Task>();
  for (const start of tasks) {
    const chain = finished.has(start) ? [] : [start];
    for (let task = chain.at(-1); task; task = chain.at(-1)) {
      const waiting = waitingFor.get(task) ?? prerequisitesOf(registry, task).reverse();
      waitingFor.set(task, waiting);
      let next = waiting.pop();
      while (next && finished.has(next)) next = waiting.pop();
      if (!next) {
        finished.add(task);
        chain.pop();
      } else if (waitingFor.has(next)) {
        const cycle = [...chain.slice(chain.indexOf(next)), next].map(({ name }) => name);
        return { ordered: [], cycle };
      } else {
        chain.push(next);
      }
    }
  }
  return { ordered: [...finished] };
}
