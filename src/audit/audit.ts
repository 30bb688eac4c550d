import { randomUUID } from "node:crypto";
import { secretsOf } from "../capture/capture.ts";
import { maskText } from "../capture/mask.ts";
import { storedFiles } from "../inputs/own-files.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import { refusals, TRY_LATER } from "../run/refusals.ts";
import { Session } from "../run/session.ts";
import { runningConflict } from "../run/shared-reports.ts";
import { watchInputs } from "../run/watch-inputs.ts";
import { nextFields } from "../status/next-step.ts";
import { type Built, forgetBuilt, readBuilt, recordBuilt } from "../store/built.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { withLock } from "../store/lock.ts";
import { childReasons } from "../verdict/of-run.ts";
import { because } from "../verdict/reasons.ts";
import { classify, declaredPaths, GIT_FOLDERS } from "./classify.ts";
import { FilesBefore } from "./files-before.ts";
import { withFixes } from "./fixes.ts";
import { requireStrace } from "./trace/strace.ts";
import { trace } from "./trace/trace.ts";
import type { AuditOptions, AuditReport } from "./types.ts";

type Outcome = Partial<Omit<AuditReport, "version" | "ok" | "root" | "task" | "next">>;

/** Runs a check under strace, and compares what it read with its inputs. It records no verdict. */
export async function audit(
  project: Project,
  name: string,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const task = taskNamed(project.registry, name);
  const strace = requireStrace(project.root, project.env);
  const session = new Session(project, options);
  const outcome = (await session.unlessStopped(() => attempt(session, task, strace))) ?? {};

  const { declaredCount = 0, undeclared = [], add = {}, otherReads = [] } = outcome;
  const { refusal = null, nextStep = null } = outcome;
  const reasons = session.stop.aborted
    ? [because.interrupted(session.stopSignal)]
    : (outcome.reasons ?? []);
  const ok = !refusal && reasons.length === 0 && undeclared.length === 0;
  const subject = { root: project.root, task: task.name };
  const coverage = { declaredCount, undeclared, add, otherReads };
  return { version: 1, ok, ...subject, refusal, reasons, ...coverage, ...nextFields(nextStep) };
}

async function attempt(session: Session, task: Task, strace: string): Promise<Outcome> {
  const { layout } = session.project;
  if (!task.enabled)
    return { refusal: refusals.disabled(), nextStep: { kind: "enable", task: task.name } };

  const prerequisites = task.needs.length > 0 ? await session.assessor().prerequisites(task) : [];
  const unready = prerequisites.filter(({ kind }) => kind !== "ready");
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

/** The caller holds the task's lock. */
async function execute(session: Session, task: Task, strace: string): Promise<Outcome> {
  const { project, scan, stop, kill } = session;
  const timeoutMs = session.options.timeoutMs ?? task.timeoutMs;
  const secrets = secretsOf(project, task);
  const mask = (text: string): string => maskText(text, secrets);

  const before = await scan.current(task);
  const declared = await declaredPaths(project, scan, task);
  const filesBefore = await FilesBefore.take(
    scan.tree,
    GIT_FOLDERS.or(storedFiles(project.registry)),
  );
  const changesSeenBy = await watchInputs(project.registry, task, scan);

  const built = readBuilt(project.layout, task.name);
  forgetBuilt(project.layout, task.name);
  const argv = task.argv.map(mask);
  await session.emit({ kind: "started", task: task.name, argv, lastDurationMs: null });
  const startedAt = Date.now();
  const { child, judgement, accesses } = await trace(project, task, {
    strace,
    timeoutMs,
    stop,
    kill,
    onOutput: (chunk) => session.emit({ kind: "output", task: task.name, chunk }),
  });
  stop.throwIfAborted();

  const failures = childReasons({ child, unmet: judgement.unmet, timeoutMs });
  const after = session.rescan();
  if (built && failures.length === 0 && (await changesSeenBy(after)).modified.length === 0) {
    await renewBuilt(session, task, built, before);
  }

  const { uncovered, ...counts } = classify(project, task, { filesBefore, declared }, accesses);
  const { changedFolders } = accesses;
  const afterAudit = { project, task, filesBefore, scan: after, startedAt, changedFolders };
  const reasons = failures.map((reason) => ({ ...reason, message: mask(reason.message) }));
  return { ...counts, ...(await withFixes(uncovered, afterAudit)), reasons };
}

/** A task that was built, and has now passed again on the same inputs, is still built. */
async function renewBuilt(
  { project, scan }: Session,
  task: Task,
  { fingerprint }: Built,
  before: CurrentInputs,
): Promise<void> {
  const after = await scan.current(task);
  if (before.fingerprint !== fingerprint || after.fingerprint !== fingerprint) return;
  // Under a new id, so that a dependent that was running meanwhile notices.
  const runId = `audit-${randomUUID()}`;
  recordBuilt(project.layout, task.name, {
    runId,
    fingerprint,
    outputs: await scan.outputsDigest(task),
  });
}
