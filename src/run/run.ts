import { SIGNING_KEY_VARIABLE } from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import { saveCache } from "../project/scans.ts";
import { type Signer, signerFor } from "../signing/signer.ts";
import { pruneToSize } from "../store/prune.ts";
import { attempt } from "./attempt.ts";
import { dueTasks, selectTasks } from "./plan.ts";
import { refusals } from "./refusals.ts";
import { runReport } from "./report.ts";
import { inDependencyOrder } from "./schedule.ts";
import { Session } from "./session.ts";
import type { Attempt, RunOptions, RunReport } from "./types.ts";

/** Executes the named tasks, or without names what is due, and reports on them afterwards. */
export async function run(project: Project, options: RunOptions = {}): Promise<RunReport> {
  const session = new Session(project, options, await signerOf(project, options));
  const selected = await selectTasks(session);
  const due = (await session.unlessStopped(() => dueTasks(session, selected))) ?? [];

  const attempts = new Map<string, Attempt>();
  let hasMissed = false;
  await inDependencyOrder(project.registry, due, options.jobs ?? 1, async (task) => {
    const isSkipped = session.stop.aborted || (options.bail && hasMissed);
    const outcome: Attempt = isSkipped
      ? { kind: "refused", refusal: refusals.skipped(session.stop.aborted) }
      : await attempt(session, task);
    attempts.set(task.name, outcome);
    hasMissed ||= !isPass(outcome);
  });

  if (due.length > 0) pruneToSize(project.layout);
  const report = await runReport(
    session,
    [...due, ...selected].map(({ name }) => name),
    attempts,
  );
  saveCache(project, session.cache);
  return report;
}

function isPass(outcome: Attempt): boolean {
  if (outcome.kind === "refused") return false;
  return (outcome.kind === "executed" ? outcome.run : outcome).status === "passed";
}

async function signerOf(
  { env, layout }: Project,
  { sign }: RunOptions,
): Promise<Signer | undefined> {
  const key = sign ?? env[SIGNING_KEY_VARIABLE];
  return key ? signerFor(layout, key) : undefined;
}
