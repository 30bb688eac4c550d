import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { prerequisitesOf, withPrerequisites } from "../../registry/graph.ts";
import { type Registry, reportPatterns, type Task } from "../../registry/types.ts";

/** Calls `work` for each task, up to `jobs` at once. `tasks` come with prerequisites first. */
export async function inDependencyOrder(
  registry: Registry,
  tasks: readonly Task[],
  jobs: number,
  work: (task: Task) => Promise<void>,
): Promise<void> {
  const waiting = new Set(tasks);
  const running = new Map<Task, Promise<void>>();
  const errors: unknown[] = [];
  const isOpen = (task: Task): boolean => waiting.has(task) || running.has(task);
  const canStart = (task: Task): boolean => {
    // The direct ones first, which spares a long chain from being walked for each of its links.
    if (prerequisitesOf(registry, task).some(isOpen)) return false;
    if (withPrerequisites(registry, [task]).slice(0, -1).some(isOpen)) return false;
    return ![...running.keys()].some((other) => mayShareReports(task, other));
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

/** Side by side, one would count the other's report as its own. */
function mayShareReports(a: Task, b: Task): boolean {
  return reaches(a, b) || reaches(b, a);
}

function reaches(reader: Task, writer: Task): boolean {
  const read = Glob.of(reportPatterns(reader));
  return reportPatterns(writer)
    .flatMap(anchorsOf)
    .some(({ base, below }) => (below.length === 0 ? read.matches(base) : read.at(base).isAlive));
}
