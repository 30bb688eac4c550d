import { SIGNING_KEY_VARIABLE } from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import type { StoredProject } from "../project/stored.ts";
import type { Task } from "../registry/types.ts";
import { type Signer, signerFor } from "../signing/signer.ts";
import { pruneToSize } from "../store/prune.ts";
import { attempt } from "./attempt.ts";
import { sweepScratchFolders } from "./clean/scratch.ts";
import { newlyDue, planFor, selectTasks } from "./plan.ts";
import { refusals } from "./refusals.ts";
import { runReport } from "./report.ts";
import { inDependencyOrder } from "./schedule.ts";
import { Session } from "./session.ts";
import { mayShareReports } from "./shared-reports.ts";
import type { Attempt, Attempter, RunOptions, RunReport } from "./types.ts";

/**
 * Executes the named tasks, or without names what is due, and reports on them afterwards. With
 * `stored`, whose project is `given`, it checks that commit or index.
 */
export async function run(
  given: Project,
  options: RunOptions = {},
  stored?: StoredProject,
): Promise<RunReport> {
  const demandsClean = options.clean || stored !== undefined;
  const project = { ...given, demandsClean, demandsOnlyHere: true };
  const session = new Session(project, options, {
    signer: await signerOf(project, options),
    stored,
  });
  const selected = await selectTasks(session);
  const plan = await session.unlessStopped(() => planFor(session, selected));
  const { inPlace = [], inCopies = [] } = plan ?? {};
  sweepScratchFolders();

  const attempts = new Map<string, Attempt>();
  const here = { conflict: mayShareReports, attempt: (task: Task) => attempt(session, task) };
  const notInCopies = selected.filter((task) => !inCopies.includes(task));
  let ranInPlace: Task[] = [];
  for (let due = inPlace; due.length > 0; ) {
    ranInPlace = [...ranInPlace, ...due];
    await attemptAll(session, due, attempts, here);
    due = (await session.unlessStopped(() => newlyDue(session, notInCopies, attempts))) ?? [];
  }
  let kept: string[] = [];
  if (inCopies.length > 0) {
    const { withCleanCopies } = await import("./clean/copies.ts");
    kept = await withCleanCopies(session, inCopies, (copies) =>
      attemptAll(session, inCopies, attempts, copies),
    );
  }

  if (attempts.size > 0) pruneToSize(project.layout);
  // A manual prerequisite that nobody named is advised together with its dependent: run by itself,
  // it would build in another copy.
  const inCopiesShown = inCopies.filter(({ manual }) => !manual);
  const names = [...ranInPlace, ...inCopiesShown, ...selected].map(({ name }) => name);
  const report = await runReport(session, names, attempts);
  session.saveCache();
  return { ...report, kept };
}

async function attemptAll(
  { project, options, stop }: Session,
  tasks: Task[],
  attempts: Map<string, Attempt>,
  { conflict, attempt }: Attempter,
): Promise<void> {
  const missed = new Set([...attempts].flatMap(([name, one]) => (isPass(one) ? [] : [name])));
  const limits = { jobs: options.jobs ?? 1, conflict };
  await inDependencyOrder(project.registry, tasks, limits, async (task) => {
    const isSkipped = stop.aborted || (options.bail && missed.size > 0);
    const outcome: Attempt = isSkipped
      ? { kind: "refused", refusal: refusals.skipped(stop.aborted) }
      : await attempt(task);
    // A prerequisite's pass in a copy must not hide that it has just failed in the working tree.
    if (!missed.has(task.name)) attempts.set(task.name, outcome);
    if (!isPass(outcome)) missed.add(task.name);
  });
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
