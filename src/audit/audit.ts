import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { taskNamed } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import { refusals, TRY_LATER } from "../run/refusals.ts";
import { Session } from "../run/session.ts";
import { runningConflict } from "../run/shared-reports.ts";
import { nextFields } from "../status/next-step.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { withLock } from "../store/lock.ts";
import { because } from "../verdict/reasons.ts";
import { applyAudits } from "./apply/apply.ts";
import { type Executed, execute } from "./execute.ts";
import type { Audited } from "./observation.ts";
import { requireStrace, type Strace } from "./trace/strace.ts";
import type { AuditAllReport, AuditOptions, AuditReport } from "./types.ts";

type Outcome = Partial<Executed & Pick<AuditReport, "refusal" | "nextStep">>;

/** Runs a check under strace, and compares what it read with its inputs. It records no verdict. */
export async function audit(
  project: Project,
  name: string,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const [report] = await auditEach(project, [taskNamed(project.registry, name)], options);
  if (!report) throw new Error("The first task is always reported on.");
  return report;
}

/** Audits every task that `run --all` would run, prerequisites first. */
export async function auditAll(
  project: Project,
  options: AuditOptions = {},
): Promise<AuditAllReport> {
  const { root, registry } = project;
  const ordered = withPrerequisites(registry, registry.tasks.values());
  const audits = await auditEach(
    project,
    ordered.filter(({ enabled, manual }) => enabled && !manual),
    options,
  );
  const audited = new Set(audits.map(({ task }) => task));
  const skipped = [...registry.tasks.keys()].filter((name) => !audited.has(name));
  const ok = audits.length > 0 && audits.every((report) => report.ok) && !options.signal?.aborted;
  return { version: 1, ok, root, audits, skipped };
}

async function auditEach(
  project: Project,
  tasks: Task[],
  options: AuditOptions,
): Promise<AuditReport[]> {
  const strace = requireStrace(project.root, project.env, options.apply !== undefined);
  const session = new Session(project, options);
  const audits: Audited[] = [];
  const passed = new Set<Task>();
  for (const task of tasks) {
    const outcome =
      (await session.unlessStopped(() => attempt(session, task, strace, passed))) ?? {};
    const report = reportOf(session, task, outcome);
    audits.push({ report, observation: outcome.observation });
    options.onAudited?.(report);
    if (session.stop.aborted) break;
    if (outcome.reasons?.length === 0) passed.add(task);
  }

  const reports = audits.map(({ report }) => report);
  if (options.apply === undefined || session.stop.aborted) return reports;
  const isDryRun = options.apply === "dry-run";
  return (await session.unlessStopped(() => applyAudits(project, audits, isDryRun))) ?? reports;
}

function reportOf(session: Session, task: Task, outcome: Outcome): AuditReport {
  const { declaredCount = 0, undeclared = [], add = {}, otherReads = [], daemons = [] } = outcome;
  const { refusal = null, nextStep = null } = outcome;
  const reasons = session.stop.aborted
    ? [because.interrupted(session.stopSignal)]
    : (outcome.reasons ?? []);
  const ok = !refusal && reasons.length === 0 && undeclared.length === 0;
  const subject = { root: session.project.root, task: task.name };
  const coverage = { declaredCount, undeclared, add, otherReads, daemons };
  return {
    version: 1,
    ok,
    ...subject,
    refusal,
    reasons,
    ...coverage,
    edit: null,
    ...nextFields(nextStep),
  };
}

/** `passed` have just passed their own audit, and so have built what their dependents need. */
async function attempt(
  session: Session,
  task: Task,
  strace: Strace,
  passed: ReadonlySet<Task>,
): Promise<Outcome> {
  const { layout } = session.project;
  if (!task.enabled)
    return { refusal: refusals.disabled(), nextStep: { kind: "enable", task: task.name } };

  const prerequisites =
    task.needs.length > 0 ? await session.assessor().prerequisites.of(task) : [];
  const unready = prerequisites.filter((need) => need.kind !== "ready" && !passed.has(need.task));
  if (unready.length > 0) {
    const names = unready.map((need) => need.task.name);
    return { refusal: refusals.notReady(unready), nextStep: { kind: "run", tasks: names } };
  }

  prepareFolders(layout, layout.taskLocks);
  const result = await withLock(layout.taskLock(task.name), { waitMs: 0 }, async () => {
    const conflict = runningConflict(session.project, task);
    return conflict ? { refusal: refusals.reportsInUse(conflict) } : execute(session, task, strace);
  });
  if (result.kind === "done") return result.value;
  return { refusal: refusals.alreadyRunning(result.holder, TRY_LATER) };
}
