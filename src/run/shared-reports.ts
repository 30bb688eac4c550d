import { setTimeout as sleep } from "node:timers/promises";
import { anchorsOf, Glob } from "../inputs/glob.ts";
import type { Project } from "../project/project.ts";
import { reportPatterns, type Task } from "../registry/types.ts";
import { lockHolder } from "../store/lock.ts";
import { liveness, type Owner } from "../store/owner.ts";

const LONGEST_PAUSE_MS = 200;

/** A running task whose test reports could be taken for another's. */
export interface ReportConflict {
  task: Task;
  holder: Owner;
}

/** Whether, run at the same time, one could count the other's test report as its own. */
export function mayShareReports(a: Task, b: Task): boolean {
  return couldReadReportsOf(a, b) || couldReadReportsOf(b, a);
}

/** Call with the task's own lock held, so that of two that start together one sees the other. */
export function runningConflict(
  { registry, layout }: Project,
  task: Task,
): ReportConflict | undefined {
  if (reportPatterns(task).length === 0) return undefined;
  for (const other of registry.tasks.values()) {
    const holder = other === task ? undefined : lockHolder(layout.taskLock(other.name));
    const isRunning = holder && liveness(holder) !== "dead";
    if (isRunning && mayShareReports(task, other)) return { task: other, holder };
  }
  return undefined;
}

/** The pauses are random, or two runners that each wait for the other would keep colliding. */
export async function untilNoConflict(
  project: Project,
  task: Task,
  stop: AbortSignal,
): Promise<void> {
  do await sleep(Math.random() * LONGEST_PAUSE_MS);
  while (!stop.aborted && runningConflict(project, task));
}

function couldReadReportsOf(reader: Task, writer: Task): boolean {
  const read = Glob.of(reportPatterns(reader));
  return reportPatterns(writer)
    .flatMap(anchorsOf)
    .some(({ base, below }) => (below.length === 0 ? read.matches(base) : read.at(base).isAlive));
}
