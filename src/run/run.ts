import { SIGNING_KEY_VARIABLE } from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import type { StoredProject } from "../project/stored.ts";
import type { Task } from "../registry/types.ts";
import { type Signer, signerFor } from "../signing/signer.ts";
import { pruneToSize } from "../store/prune.ts";
import { asRunner, type RunnerProgress } from "../store/runners.ts";
import { attempt } from "./attempt.ts";
import { sweepScratchFolders } from "./clean/scratch.ts";
import { newlyDue, type Plan, planFor, selectTasks } from "./plan.ts";
import { refusals } from "./refusals.ts";
import { runReport } from "./report.ts";
import { inDependencyOrder } from "./schedule.ts";
import { Session } from "./session.ts";
import { mayShareReports } from "./shared-reports.ts";
import { STOP_CAUSES } from "./stop-causes.ts";
import type { Attempt, Attempter, RunOptions, RunReport } from "./types.ts";

const NOTHING_DUE: Plan = { inPlace: [], inCopies: [], forOutputs: [] };

interface RunInProgress {
  session: Session;
  attempts: Map<string, Attempt>;
  progress: RunnerProgress | undefined;
}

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
  const cancelled = new AbortController();
  const signal = AbortSignal.any([cancelled.signal, ...(options.signal ? [options.signal] : [])]);
  const signer = await signerOf(project, options);
  const session = new Session(project, { ...options, signal }, { signer, stored });
  const selected = await selectTasks(session);
  const plan = (await session.unlessStopped(() => planFor(session, selected))) ?? NOTHING_DUE;
  await sweepScratchFolders();

  const attempts = new Map<string, Attempt>();
  const reportNow = (): Promise<RunReport> => {
    // A manual prerequisite that nobody named is advised together with its dependent: run by itself,
    // it would build in another copy.
    const inCopies = plan.inCopies.filter(({ manual }) => !manual);
    const added = selected.filter(
      (task) => attempts.has(task.name) && !plan.inCopies.includes(task),
    );
    return runReport(
      session,
      namesOf([...plan.inPlace, ...added, ...inCopies, ...selected]),
      attempts,
    );
  };
  options.onPlanned?.(reportNow);
  for (const { name } of plan.forOutputs) await session.emit({ kind: "stale-outputs", task: name });

  const tasks = namesOf([...plan.inPlace, ...plan.inCopies]);
  const work = (progress?: RunnerProgress) =>
    carryOut(plan, selected, { session, attempts, progress });
  const onCancel = (): void => cancelled.abort(STOP_CAUSES.cancel);
  // A watcher shows itself as a runner, for longer than one run.
  const kept = await (tasks.length === 0 || options.supervisor
    ? work()
    : asRunner(project.layout, { tasks, isWatcher: false }, onCancel, work));

  if (attempts.size > 0) pruneToSize(project.layout);
  const report = await reportNow();
  session.saveCache();
  return { ...report, kept };
}

/** Returns the clean copies that are kept. */
async function carryOut(
  { inPlace, inCopies }: Plan,
  selected: Task[],
  run: RunInProgress,
): Promise<string[]> {
  const { session, attempts, progress } = run;
  const here = { conflict: mustTakeTurns, attempt: (task: Task) => attempt(session, task) };
  const notInCopies = selected.filter((task) => !inCopies.includes(task));
  for (let due = inPlace; due.length > 0; ) {
    progress?.replan(namesOf([...due, ...inCopies]));
    await attemptAll(run, due, here);
    due = (await session.unlessStopped(() => newlyDue(session, notInCopies, attempts))) ?? [];
  }
  if (inCopies.length === 0) return [];
  progress?.replan(namesOf(inCopies));
  const { withCleanCopies } = await import("./clean/copies.ts");
  return withCleanCopies(session, inCopies, (copies) => attemptAll(run, inCopies, copies));
}

async function attemptAll(
  { session, attempts, progress }: RunInProgress,
  tasks: Task[],
  { conflict, attempt }: Attempter,
): Promise<void> {
  const { project, options, stop } = session;
  const missed = new Set([...attempts].flatMap(([name, one]) => (hasPassed(one) ? [] : [name])));
  const limits = { jobs: options.jobs ?? 1, conflict };
  let left = tasks.length;
  await inDependencyOrder(project.registry, tasks, limits, async (task) => {
    const isSkipped =
      stop.aborted ||
      (options.bail && missed.size > 0) ||
      options.supervisor?.mayStart(task) === false;
    const outcome: Attempt = isSkipped
      ? { kind: "refused", refusal: refusals.skipped(stop.aborted) }
      : await attempt(task);
    // A prerequisite's pass in a copy must not hide that it has just failed in the working tree.
    if (!missed.has(task.name)) attempts.set(task.name, outcome);
    if (!hasPassed(outcome)) missed.add(task.name);
    // The last one stays in the plan until we know what follows, or `status --wait` could return early.
    if (--left > 0) progress?.finished(task.name);
  });
}

function namesOf(tasks: Task[]): string[] {
  return tasks.map(({ name }) => name);
}

function hasPassed(outcome: Attempt): boolean {
  if (outcome.kind === "refused") return false;
  return (outcome.kind === "executed" ? outcome.run : outcome).status === "passed";
}

export async function signerOf(
  { env, layout }: Project,
  { sign }: Pick<RunOptions, "sign">,
): Promise<Signer | undefined> {
  const key = sign ?? env[SIGNING_KEY_VARIABLE];
  return key ? signerFor(layout, key) : undefined;
}

/** One task's rebuild would take away what the other is building. */
function mustTakeTurns(a: Task, b: Task): boolean {
  const removesSame = a.rebuild?.remove.some((path) => b.rebuild?.remove.includes(path));
  const rebuildsSame = a.rebuild && b.rebuild && a.cwd === b.cwd;
  return Boolean(removesSame || rebuildsSame) || mayShareReports(a, b);
}
