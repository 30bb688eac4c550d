import type { Project } from "../project/project.ts";
import { demandedTasks } from "../registry/select.ts";
import { lockHolder } from "../store/lock.ts";
import { describeHolder, liveness, type Owner } from "../store/owner.ts";
import { listRunners, type Runner } from "../store/runners.ts";
import { isSameProcess, stopRunner } from "./stop-runner.ts";

export interface CancelledRunner {
  pid: number;
  host: string;
  /** What it was running, or had yet to run. */
  tasks: string[];
  /** Why it is still there, and what to do about that. Null once its run has ended. */
  problem: string | null;
}

export interface CancelReport {
  version: 1;
  /** Nothing that was asked for is running any more. It says nothing of the checks. */
  ok: boolean;
  root: string;
  runners: CancelledRunner[];
}

/** Ends every run that has one of these tasks left to finish, or without names every run. */
export async function cancel(
  { root, registry, layout }: Project,
  { tasks = [], signal }: { tasks?: readonly string[] | undefined; signal?: AbortSignal },
): Promise<CancelReport> {
  const chosen = tasks.length > 0 ? demandedTasks(registry, { tasks }) : registry.tasks.values();
  const names = new Set([...chosen].map(({ name }) => name));
  // Read first, so that a runner that starts meanwhile is not taken for a holder that cannot be asked.
  const locks = [...names].map((task) => ({ task, holder: lockHolder(layout.taskLock(task)) }));
  // One that we cannot see counts only while it holds a task's lock, which `repair --unlock` can clear.
  const holdsLock = (runner: Runner): boolean =>
    locks.some(({ holder }) => holder && isSameProcess(holder, runner.holder));
  const runners = listRunners(layout)
    .filter((runner) => runner.isAlive || holdsLock(runner))
    .filter((runner) => tasks.length === 0 || runner.tasks.some((task) => names.has(task)));

  const asked = await Promise.all(
    runners.map(async (runner) =>
      outcomeFor(runner.holder, runner.tasks, await stopRunner(runner, "cancel", signal)),
    ),
  );
  // Such as `audit`, or a runner of an earlier release.
  const others = locks.flatMap(({ task, holder }) => {
    if (!holder || runners.some((runner) => isSameProcess(runner.holder, holder))) return [];
    const isStillHeld = lockHolder(layout.taskLock(task))?.id === holder.id;
    return isStillHeld && liveness(holder) !== "dead" ? [outcomeFor(holder, [task], false)] : [];
  });
  const all = [...asked, ...others];
  return { version: 1, ok: all.every(({ problem }) => problem === null), root, runners: all };
}

function outcomeFor(holder: Owner, tasks: string[], hasStopped: boolean): CancelledRunner {
  const advice =
    liveness(holder) === "alive"
      ? "End it where it was started."
      : "It cannot be seen from here. If it is gone, run: checkpoint repair --unlock";
  const problem = hasStopped ? null : `${describeHolder(holder)} does not answer. ${advice}`;
  return { pid: holder.pid, host: holder.host, tasks, problem };
}
