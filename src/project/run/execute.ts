import { capture } from "../../capture/capture.ts";
import { changesDuring } from "../../inputs/changes.ts";
import { matcherOf } from "../../inputs/glob.ts";
import type { Today } from "../../inputs/scan.ts";
import { untilSettled } from "../../inputs/stamp.ts";
import type { Task } from "../../registry/types.ts";
import { readBuilt } from "../../store/built.ts";
import type { Owner } from "../../store/owner.ts";
import type { RunRecord } from "../../store/record.ts";
import { judgeRun, type RunFacts } from "../../verdict/of-run.ts";
import type { Readiness } from "../assessor.ts";
import { Journal } from "./journal.ts";
import type { Session } from "./session.ts";

/** One run, from top to bottom. The caller holds the task's lock. */
export async function execute(
  session: Session,
  task: Task,
  owner: Owner,
  prerequisites: Readiness[],
): Promise<RunRecord> {
  const { project, stop, kill } = session;
  const timeoutMs = session.options.timeoutMs ?? task.timeoutMs;

  const journal = await Journal.begin(session, task, owner);
  const before = await session.unlessStopped(() => session.scan.today(task));
  if (!before) return journal.abandon();
  await journal.noteInputs(before);
  await untilSettled(before.inputs.files());

  await session.emit({ kind: "started", task: task.name, ...journal.announcement });
  const captured = await capture(project, task, {
    log: journal.logFiles,
    timeoutMs,
    stop,
    kill,
    onOutput: (chunk) => session.emit({ kind: "output", task: task.name, chunk }),
  });

  const after = await lookAgain(session, task, before);
  const verdict = judgeRun({
    ...captured,
    unmet: captured.judgement.unmet,
    logPath: project.layout.latestLogPath(task.name),
    timeoutMs,
    before,
    after,
    stopSignal: session.stopSignal,
    restartedPrerequisites: restarted(session, prerequisites),
  });
  return journal.finish(verdict, captured, after);
}

async function lookAgain(
  session: Session,
  task: Task,
  before: Today,
): Promise<(NonNullable<RunFacts["after"]> & { outputs: string }) | undefined> {
  const scan = session.rescan();
  return session.unlessStopped(async () => {
    const today = await scan.today(task);
    const changes = changesDuring(before.inputs, today.inputs, matcherOf(task.allowRewrite));
    return { today, changes, outputs: await scan.outputsDigest(task) };
  });
}

/** A run removes its task's note of what is built as it starts. */
function restarted({ project }: Session, prerequisites: Readiness[]): string[] {
  return prerequisites
    .filter(
      (need) =>
        need.kind !== "ready" || readBuilt(project.layout, need.task.name)?.runId !== need.builtBy,
    )
    .map(({ task }) => task.name);
}
