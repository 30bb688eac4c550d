import type { Project } from "../../project/project.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import { runsOnlyOn } from "../../registry/platforms.ts";
import type { Task } from "../../registry/types.ts";
import type { Assessor } from "../../status/assessor.ts";
import { lockHolder } from "../../store/lock.ts";
import { liveness } from "../../store/owner.ts";
import { listRunners } from "../../store/runners.ts";

/** Those that can start: neither they nor a prerequisite that is not ready are held back. */
export async function startableAmong(
  assessor: Assessor,
  due: Task[],
  isHeldBack: (task: string) => boolean,
): Promise<string[]> {
  const mayRun = (task: Task): boolean =>
    task.enabled &&
    !task.manual &&
    !runsOnlyOn(assessor.project.registry, task) &&
    !isHeldBack(task.name);
  const startable: string[] = [];
  for (const task of due.filter(mayRun)) {
    const needs = await assessor.prerequisites.of(task);
    if (needs.every((need) => need.kind === "ready" || mayRun(need.task)))
      startable.push(task.name);
  }
  return startable;
}

/**
 * Those of `tasks` that are locked, or that a `run` from elsewhere has yet to run. Its prerequisites
 * count too: to start one of them again would void its run.
 */
export function claimedElsewhere({ registry, layout }: Project, tasks: Task[]): string[] {
  const planned = listRunners(layout)
    .flatMap((runner) => (runner.isAlive && !runner.isWatcher ? runner.tasks : []))
    .flatMap((name) => registry.tasks.get(name) ?? []);
  const claimed = new Set(withPrerequisites(registry, planned));
  const isLocked = ({ name }: Task): boolean => {
    const holder = lockHolder(layout.taskLock(name));
    return holder !== undefined && liveness(holder) !== "dead";
  };
  return tasks.filter((task) => claimed.has(task) || isLocked(task)).map(({ name }) => name);
}
