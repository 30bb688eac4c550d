import { isDeepStrictEqual } from "node:util";
import { Scan } from "../inputs/scan.ts";
import { type Project, projectWith } from "../project/project.ts";
import { cachedScan } from "../project/scans.ts";
import { loadRegistry } from "../registry/load.ts";
import { taskNamed } from "../registry/select.ts";
import { Assessor } from "../status/assessor.ts";
import { nextFields, nextStepFor } from "../status/next-step.ts";
import { reportOn, type TaskStatus } from "../status/status-report.ts";
import { withoutRepeats } from "../support/text.ts";
import type { Session } from "./session.ts";
import type { Attempt, RunOptions, RunReport, TaskRun } from "./types.ts";

type Attempts = ReadonlyMap<string, Attempt>;

/** Derives every verdict once more: a check may have changed another's inputs, or the registry. */
export async function runReport(
  session: Session,
  names: string[],
  attempts: Attempts,
): Promise<RunReport> {
  const { project, options } = session;
  const registry = loadRegistry(project.root);
  const isSameRegistry = isDeepStrictEqual(registry, project.registry);
  const report = (assessor: Assessor): Promise<RunReport> =>
    reportWith(assessor, withoutRepeats(names), options, attempts);

  const fromLastScan =
    isSameRegistry && (await session.unlessStopped(() => report(session.assessor())));
  if (fromLastScan) return fromLastScan;

  const current: Project = projectWith(project.root, registry, project.env);
  // After Ctrl-C the result is never `ok`, so the saved cache is safe, and it answers sooner.
  const scan = session.stop.aborted
    ? cachedScan(current)
    : new Scan(current, { cache: session.cache });
  const rescanned = await report(new Assessor(current, scan));
  const interrupted = session.stop.aborted;
  return { ...rescanned, ok: rescanned.ok && !interrupted, interrupted };
}

async function reportWith(
  assessor: Assessor,
  names: string[],
  { all, tasks: named, profile }: RunOptions,
  attempts: Attempts,
): Promise<RunReport> {
  const shown = names.map((name) => taskNamed(assessor.project.registry, name));
  const selection = all || named?.length ? { tasks: names, profile } : { profile };
  const report = await reportOn(assessor, shown, selection);
  const tasks = await Promise.all(
    report.tasks.map((row) => withAttempt(assessor, row, attempts.get(row.name))),
  );
  const missed = tasks.find(({ status, refusal }) => status !== "passed" || refusal);
  const next = nextFields(report.nextStep ?? missed?.nextStep ?? null);
  return { ...report, ok: tasks.length > 0 && !missed, interrupted: false, ...next, tasks };
}

/** A run that has just failed, or was refused, is shown even where an older pass still decides. */
async function withAttempt(
  assessor: Assessor,
  row: TaskStatus,
  attempt: Attempt | undefined,
): Promise<TaskRun> {
  const run = attempt?.kind === "executed" ? attempt.run : undefined;
  const refusal = attempt?.kind === "refused" ? attempt.refusal : null;
  const result = {
    ...row,
    executed: run !== undefined,
    awaited: attempt?.kind === "awaited",
    refusal,
  };
  const isHidden = run && run.status !== "passed" && run.runId !== row.run?.runId;
  if (!isHidden && !refusal) return result;

  const task = taskNamed(assessor.project.registry, row.name);
  const next = nextFields(
    nextStepFor(await assessor.assess(task), await assessor.blockingPrerequisites(task)),
  );
  return isHidden
    ? { ...result, status: run.status, reasons: run.reasons, run, latest: true, ...next }
    : { ...result, ...next };
}
