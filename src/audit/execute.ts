import { randomUUID } from "node:crypto";
import { secretsOf } from "../capture/capture.ts";
import { maskText } from "../capture/mask.ts";
import { storedFiles } from "../inputs/own-files.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import { withVariables } from "../inputs/variables.ts";
import type { Task } from "../registry/types.ts";
import { watchInputs } from "../run/inputs-during-run.ts";
import { preparePythonCaches } from "../run/python-caches.ts";
import type { Session } from "../run/session.ts";
import { type Built, forgetBuilt, readBuilt, recordBuilt } from "../store/built.ts";
import { childReasons } from "../verdict/of-run.ts";
import { ReplayWatcher } from "./apply/replay-watcher.ts";
import { withPythonSources } from "./bytecode.ts";
import { classify, declaredPaths, GIT_FOLDERS } from "./classify.ts";
import { FilesBefore } from "./files-before.ts";
import { withFixes } from "./fixes.ts";
import type { Observation } from "./observation.ts";
import type { Strace } from "./trace/strace.ts";
import { trace } from "./trace/trace.ts";
import type { AuditReport, Coverage } from "./types.ts";

export interface Executed extends Coverage, Pick<AuditReport, "reasons" | "daemons"> {
  observation: Observation;
}

/** Traces a check, and compares what it read with its inputs. The caller holds the task's lock. */
export async function execute(session: Session, task: Task, strace: Strace): Promise<Executed> {
  const { project, scan, stop, kill } = session;
  const timeoutMs = session.options.timeoutMs ?? task.timeoutMs;
  const secrets = secretsOf(project, task);
  const mask = (text: string): string => maskText(text, secrets);

  const before = await scan.current(task);
  const toStart = withVariables(task, await preparePythonCaches(session, scan, task, stop));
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
  const replays = new ReplayWatcher();
  const traced = await trace(project, toStart, {
    strace,
    timeoutMs,
    stop,
    kill,
    onOutput(chunk) {
      replays.write(chunk);
      return session.emit({ kind: "output", task: task.name, chunk });
    },
  });
  stop.throwIfAborted();

  const { child, judgement, daemons } = traced;
  const accesses = withPythonSources(traced.accesses, filesBefore);
  const failures = childReasons({ child, unmet: judgement.unmet, timeoutMs });
  const after = session.rescan();
  if (built && failures.length === 0 && (await changesSeenBy(after)).modified.length === 0) {
    await renewBuilt(session, task, built, before);
  }

  const { uncovered, ...counts } = classify(project, task, { filesBefore, declared }, accesses);
  const { changedFolders } = accesses;
  const afterAudit = { project, task, filesBefore, scan: after, startedAt, changedFolders };
  const reasons = failures.map((reason) => ({ ...reason, message: mask(reason.message) }));
  const observation = { task, scan, filesBefore, accesses, daemons, replayed: replays.found };
  return { ...counts, ...(await withFixes(uncovered, afterAudit)), reasons, daemons, observation };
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
