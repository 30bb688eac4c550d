import { capture } from "../capture/capture.ts";
import { withVariables } from "../inputs/variables.ts";
import type { Task } from "../registry/types.ts";
import type { Readiness } from "../status/prerequisites.ts";
import type { Owner } from "../store/owner.ts";
import type { RunRecord } from "../store/record.ts";
import { judgeRun } from "../verdict/of-run.ts";
import { type AfterRun, checkAfterRun } from "./after-run.ts";
import { observeEnvironment } from "./environment-during-run.ts";
import { watchInputs } from "./inputs-during-run.ts";
import { Journal } from "./journal.ts";
import { preparePythonCaches } from "./python-caches.ts";
import type { Rebuilder } from "./rebuild.ts";
import type { Session } from "./session.ts";
import { stopCauseOf } from "./stop-causes.ts";

/** One run, from top to bottom. The caller holds the task's lock. */
export async function execute(
  session: Session,
  task: Task,
  owner: Owner,
  prerequisites: Readiness[],
): Promise<RunRecord> {
  const { project, stop, kill } = session;
  const timeoutMs = session.options.timeoutMs ?? task.timeoutMs;

  // Before the run is on record, since it may be refused.
  const prepareBuild = await session.unlessStopped(() => rebuilderFor(session, task));

  const journal = await Journal.begin(session, task, owner);
  const scanBefore = session.scan;
  const before = await session.unlessStopped(() => scanBefore.current(task));
  if (!before) return journal.abandon();
  const environment = await session.unlessStopped(() => observeEnvironment(session, task));
  await journal.recordInputs(before, environment);
  // Saved before the check starts, so that a `status` meanwhile need not hash every file.
  session.saveCache();
  const changesSeenBy = await watchInputs(project.registry, task, scanBefore);

  await session.emit({ kind: "started", task: task.name, ...journal.announcement });
  const { supervisor } = session.options;
  const overtaken = supervisor?.begin(task, before.fingerprint);
  const end = overtaken ? AbortSignal.any([stop, overtaken]) : stop;
  const forPython = await session.unlessStopped(() =>
    preparePythonCaches(session, scanBefore, task, end),
  );
  const build = prepareBuild?.(before, environment?.environment);
  const toStart = withVariables(task, { ...build?.variables, ...forPython });
  const observed = await capture(project, toStart, {
    workplace: session.copy?.workplaceOf(toStart),
    log: journal.logFiles,
    timeoutMs,
    stop: end,
    kill,
    onOutput: (chunk) => session.emit({ kind: "output", task: task.name, chunk }),
  });
  if (observed.child.kind === "exited") build?.exited(observed.child.exitCode);

  const finish = (after: AfterRun | undefined): Promise<RunRecord> => {
    const captured = supervisor?.end(task, observed, after?.changes) ?? observed;
    const verdict = judgeRun({
      ...captured,
      unmet: captured.judgement.unmet,
      timeoutMs,
      before,
      after,
      stopSignal: session.stopSignal ?? stopCauseOf(overtaken?.reason),
    });
    return journal.finish(verdict, captured, after);
  };
  const scan = session.rescan();
  const written = journal.written(observed);
  const ended = { task, before, changesSeenBy, environment, prerequisites, written };
  const checked = session.unlessStopped(() => checkAfterRun(project, scan, ended));
  return checked.then(finish, async (error: unknown) => {
    // The scan throws if the check made an input a link out of the root. Record the run first.
    await finish(undefined);
    throw error;
  });
}

/** A clean copy has no old build. */
async function rebuilderFor(session: Session, task: Task): Promise<Rebuilder | undefined> {
  const { rebuild } = task;
  if (!rebuild || session.copy) return undefined;
  const { prepareBuild, requireOnlyProducts } = await import("./rebuild.ts");
  const { inputs } = await session.scan.current(task);
  await requireOnlyProducts(session.project, task.name, rebuild, inputs.files());
  return (current, environment) =>
    prepareBuild(session.project, { ...task, rebuild }, current, environment);
}
