import { isDeepStrictEqual } from "node:util";
import { Scan } from "../inputs/scan.ts";
import { type Project, projectWith } from "../project/project.ts";
import { cachedScan } from "../project/scans.ts";
import type { Judged } from "../project/stored.ts";
import { loadRegistry } from "../registry/load.ts";
import { taskNamed } from "../registry/select.ts";
import { Assessor } from "../status/assessor.ts";
import {
  aimedAt,
  type NextFields,
  type NextStep,
  nextFields,
  nextStepFor,
} from "../status/next-step.ts";
import { patternFindings } from "../status/pattern-findings.ts";
import { reportOn, type TaskStatus } from "../status/status-report.ts";
import type { RunRecord } from "../store/record.ts";
import { withoutRepeats } from "../support/text.ts";
import { withAdviceOnBuiltInputs } from "./clean/built-inputs.ts";
import type { Session } from "./session.ts";
import type { Attempt, RunOptions, RunReport, TaskRun } from "./types.ts";

type Attempts = ReadonlyMap<string, Attempt>;
type Verdicts = Omit<RunReport, "judged" | "kept">;

/** Derives every verdict once more: a check may have changed another's inputs, or the registry. */
export async function runReport(
  session: Session,
  names: string[],
  attempts: Attempts,
): Promise<RunReport> {
  const { project, options, stored } = session;
  const registry = stored ? project.registry : loadRegistry(project.root);
  const judged = stored?.judged ?? { kind: "working-tree" };
  const isSameRegistry = isDeepStrictEqual(registry, project.registry);
  const report = async (assessor: Assessor): Promise<RunReport> =>
    withAdviceOnBuiltInputs(
      about(judged, await reportWith(assessor, withoutRepeats(names), options, attempts)),
      registry,
      attempts,
    );

  const fromLastScan =
    isSameRegistry && (await session.unlessStopped(() => report(session.assessor())));
  if (fromLastScan) return fromLastScan;

  // The caller may have put the records elsewhere, as `ci` does.
  const isMoved = (["state", "evidence"] as const).some(
    (key) => registry[key] !== project.registry[key],
  );
  const { layout } = isMoved ? projectWith(project.root, registry, project.env) : project;
  const current: Project = { ...project, registry, layout };
  // After Ctrl-C the result is never `ok`, so the saved cache is safe, and it answers sooner.
  const scan =
    session.stop.aborted && !stored
      ? cachedScan(current)
      : new Scan(current, { cache: session.cache, ...(stored && { tree: stored.tree }) });
  const rescanned = await report(new Assessor(current, scan));
  const interrupted = session.stop.aborted;
  return { ...rescanned, ok: rescanned.ok && !interrupted, interrupted };
}

function about(judged: Judged, verdicts: Verdicts): RunReport {
  const aimed = ({ nextStep }: NextFields): NextFields => nextFields(aimedAt(nextStep, judged));
  const tasks = verdicts.tasks.map((task) => ({ ...task, ...aimed(task) }));
  const branch = judged.kind === "commit" ? null : verdicts.branch;
  return { ...verdicts, ...aimed(verdicts), tasks, branch, judged, kept: [] };
}

async function reportWith(
  assessor: Assessor,
  names: string[],
  { all, tasks: named, profile }: RunOptions,
  attempts: Attempts,
): Promise<Verdicts> {
  const shown = names.map((name) => taskNamed(assessor.project.registry, name));
  const selection = all || named?.length ? { tasks: names, profile } : { profile };
  const report = await reportOn(assessor, shown, selection);
  const tasks = await Promise.all(
    report.tasks.map((row) => withAttempt(assessor, row, attempts.get(row.name))),
  );
  const missed = tasks.find(
    ({ status, awaiting, refusal }) => (status !== "passed" && awaiting.length === 0) || refusal,
  );
  const install = tasks.find(
    ({ refusal, nextStep }) => refusal?.nextStep || nextStep?.kind === "install",
  )?.nextStep;
  const next = nextFields(install ?? report.nextStep ?? missed?.nextStep ?? null);
  const findings = [...report.findings, ...(await patternFindings(assessor, shown))];
  const ok = tasks.length > 0 && !missed;
  return { ...report, ok, interrupted: false, ...next, tasks, findings };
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
  const install = refusal?.nextStep ?? (run && installLeftUndone(run));
  if (!isHidden && !refusal && !install) return result;

  const task = taskNamed(assessor.project.registry, row.name);
  const next = nextFields(
    install ??
      nextStepFor(await assessor.assess(task), await assessor.prerequisites.blocking(task)),
  );
  return isHidden
    ? {
        ...result,
        status: run.status,
        reasons: run.reasons,
        awaiting: [],
        run,
        latest: true,
        imported: false,
        ...next,
      }
    : { ...result, ...next };
}

/** Only for a run that has just ended: later, the packages may have been installed. */
function installLeftUndone({ reasons }: RunRecord): NextStep | undefined {
  const install = reasons.find((reason) => reason.install)?.install;
  return install && { kind: "install", argv: install.argv, folder: install.folder };
}
