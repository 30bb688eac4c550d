import { EnvironmentReader } from "../environment/reader.ts";
import { staleInstallOf } from "../environment/stale.ts";
import { requireInsideRoot } from "../inputs/containment.ts";
import { runsOnlyOn } from "../registry/platforms.ts";
import type { Task } from "../registry/types.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { isOwn, type ListedRun, listRuns } from "../store/history.ts";
import { foreignLock, withLock } from "../store/lock.ts";
import { describeHolder, liveness, type Owner } from "../store/owner.ts";
import { execute } from "./execute.ts";
import { logRefusal, refusals } from "./refusals.ts";
import type { Session } from "./session.ts";
import { type ReportConflict, runningConflict, untilNoConflict } from "./shared-reports.ts";
import { makeWatcherGiveWay } from "./stop-runner.ts";
import type { Attempt, RunRefusal } from "./types.ts";

export const STOPPED: Attempt = { kind: "refused", refusal: refusals.skipped(true) };

/** Executes a task if it may run now, or says why not. A refusal leaves its record as it was. */
export async function attempt(session: Session, task: Task): Promise<Attempt> {
  const { options, project } = session;
  if (!task.enabled) return refuse(session, task, refusals.disabled());
  const isNamed = options.tasks?.some((name) => name.normalize() === task.name);
  if (task.manual && (!isNamed || options.refuseManual))
    return refuse(session, task, refusals.manual());

  const platforms = runsOnlyOn(project.registry, task);
  if (platforms) return refuse(session, task, refusals.otherPlatform(platforms));

  const prerequisites = await session.unlessStopped(async () =>
    task.needs.length > 0 ? session.prerequisitesOf(task) : [],
  );
  if (!prerequisites) return STOPPED;
  const unready = prerequisites.filter(({ kind }) => kind !== "ready");
  if (unready.length > 0) return refuse(session, task, refusals.notReady(unready));

  // Checked again, since an earlier task may have turned one of its paths into a link.
  await requireInsideRoot(session.scan.tree, project.root, task);
  const { scan } = session;
  // For a clean copy this has been asked already, of the files that it was made from.
  const stale = await session.unlessStopped(async () =>
    session.copy ? undefined : staleInstallOf(new EnvironmentReader(project, scan), scan, task),
  );
  if (session.stop.aborted) return STOPPED;
  if (stale) return refuse(session, task, refusals.staleInstall(project.root, stale));
  prepareFolders(project.layout, project.layout.taskLocks);
  const lock = project.layout.taskLock(task.name);
  const result = await withLock(lock, { waitMs: 0 }, async (owner) => {
    const conflict = session.copy ? undefined : runningConflict(project, task);
    return conflict ? { conflict } : { run: await execute(session, task, owner, prerequisites) };
  });
  if (result.kind === "done") {
    const { conflict, run } = result.value;
    return conflict ? awaitSharedReports(session, task, conflict) : { kind: "executed", run };
  }
  if (options.wait) return awaitOtherRunner(session, task, result.holder);
  if (
    !options.supervisor &&
    (await makeWatcherGiveWay(project.layout, result.holder, session.stop))
  ) {
    session.rescan();
    return attempt(session, task);
  }
  return refuse(session, task, refusals.alreadyRunning(result.holder));
}

async function awaitSharedReports(
  session: Session,
  task: Task,
  conflict: ReportConflict,
): Promise<Attempt> {
  if (liveness(conflict.holder) === "unknown")
    return refuse(session, task, refusals.reportsInUse(conflict));
  const holder = `${conflict.task.name}, whose test reports it could take for its own`;
  await session.emit({ kind: "waiting", task: task.name, holder });
  await untilNoConflict(session.project, task, session.stop);
  session.rescan();
  return session.stop.aborted ? STOPPED : attempt(session, task);
}

async function awaitOtherRunner(
  session: Session,
  task: Task,
  holder: Owner | undefined,
): Promise<Attempt> {
  const lock = session.project.layout.taskLock(task.name);
  const latestRun = (): ListedRun | undefined =>
    listRuns(session.project.layout, task.name).findLast((run) => isOwn(run) && !run.isImported);
  const before = latestRun();
  // We cannot tell whether a holder in another container is alive, so this wait may never end.
  const advice = foreignLock(lock) ? "; if that is gone, run checkpoint repair --unlock" : "";
  await session.emit({ kind: "waiting", task: task.name, holder: describeHolder(holder) + advice });
  const waiting = { waitMs: Number.POSITIVE_INFINITY, signal: session.stop };
  const result = await withLock(lock, waiting, async () => {});
  session.rescan();
  if (result.kind === "held") return STOPPED;
  // `pull` and `repair` take the lock too, and leave no verdict to await.
  const hasRun = before?.outcome === "started" || latestRun()?.runId !== before?.runId;
  // If either of the two runs in a copy, the other has checked other files and built elsewhere.
  if (!hasRun || session.copy || latestRun()?.isClean?.()) return attempt(session, task);
  const verdict = await session.unlessStopped(() => session.assessor().assess(task));
  return verdict ? { kind: "awaited", status: verdict.status } : STOPPED;
}

export async function refuse(session: Session, task: Task, refusal: RunRefusal): Promise<Attempt> {
  logRefusal(session.project, task.name, refusal);
  await session.emit({ kind: "refused", task: task.name, refusal });
  return { kind: "refused", refusal };
}
