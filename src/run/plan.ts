import { requireInsideRoot } from "../inputs/containment.ts";
import { cleanTasks, withPrerequisites } from "../registry/graph.ts";
import { runsOnlyOn } from "../registry/platforms.ts";
import { demandedTasks, type Selection, tasksChosenBy } from "../registry/select.ts";
import type { Registry, Task } from "../registry/types.ts";
import { holdsHere } from "../status/assessment.ts";
import { Assessor } from "../status/assessor.ts";
import { CheckpointError } from "../support/errors.ts";
import { hasStaleOutputs } from "./outputs.ts";
import { logRefusal } from "./refusals.ts";
import type { Session } from "./session.ts";
import type { RunOptions } from "./types.ts";

/** The tasks whose verdicts decide the exit code. A bad request is logged as a refusal. */
export async function selectTasks({ project, options, scan }: Session): Promise<Task[]> {
  const { registry, root } = project;
  const loggingRefusal = async (name: string, check: () => unknown): Promise<void> => {
    try {
      await check();
    } catch (error) {
      if (error instanceof CheckpointError) logRefusal(project, name, error);
      throw error;
    }
  };

  if (options.keep && !project.demandsClean && cleanTasks(registry).size === 0) {
    throw new CheckpointError(
      "usage",
      "--keep leaves a clean copy. Add --clean, --staged or --rev.",
    );
  }
  for (const name of options.tasks ?? [])
    await loggingRefusal(name, () => tasksChosenBy(registry, name));
  const selected = chosenTasks(registry, options);

  for (const task of withPrerequisites(registry, selected)) {
    await loggingRefusal(task.name, () => requireInsideRoot(scan.tree, root, task));
  }
  return selected;
}

export function chosenTasks(
  registry: Registry,
  options: Selection & Pick<RunOptions, "all">,
): Task[] {
  if (options.all && options.tasks?.length) {
    throw new CheckpointError("usage", "--all runs every task. Leave out either it or the names.");
  }
  const demanded = demandedTasks(registry, options);
  const runnable = [...registry.tasks.values()].filter(({ enabled, manual }) => enabled && !manual);
  return options.all ? runnable : demanded;
}

/** What to execute, prerequisites first. A prerequisite may be needed in both places. */
export interface Plan {
  inPlace: Task[];
  inCopies: Task[];
  /** Those of `inPlace` whose pass holds, and that run only to write their outputs again. */
  forOutputs: Task[];
}

export async function planFor(session: Session, selected: Task[]): Promise<Plan> {
  const { options, project } = session;
  const { registry } = project;
  const runsWhatIsDue = !options.all && !options.tasks?.length;
  // Made for named tasks too: it reads the state, and so refuses a damaged one before any run.
  const assessor = planningAssessor(session);
  const isNamed = Boolean(options.tasks?.length);
  const runnable = selected.filter((task) => isNamed || !runsOnlyOn(registry, task));
  const due = new Set(runsWhatIsDue ? await dueAmong(assessor, runnable) : runnable);
  const forOutputs: Task[] = [];
  for (const task of runsWhatIsDue ? due : []) {
    if (holdsHere(await assessor.assess(task))) forOutputs.push(task);
  }

  const willStart = ({ enabled, manual }: Task): boolean => enabled && !(manual && runsWhatIsDue);
  const isClean = (task: Task): boolean => project.demandsClean || cleanTasks(registry).has(task);
  const clean = [...due].filter((task) => isClean(task) && willStart(task));
  const inCopies = withPrerequisites(registry, clean);
  for (const task of inCopies.filter(isClean)) due.delete(task);

  if (runsWhatIsDue || options.withNeeds) {
    const starting = [...due].filter((task) => willStart(task) && !runsOnlyOn(registry, task));
    for (const need of await duePrerequisites(assessor, starting)) due.add(need);
  }
  const inPlace = withPrerequisites(registry, due).filter((task) => due.has(task));
  return { inPlace, inCopies, forOutputs };
}

/** `run --sign` signs only runs that it executes, so a pass without its signature is due again. */
export function planningAssessor({
  project,
  scan,
  signer,
}: Pick<Session, "project" | "scan" | "signer">): Assessor {
  if (!signer) return new Assessor(project, scan);
  return new Assessor(project, scan, async (run) =>
    (await signer.hasSigned(run)) ? undefined : "its pass is not signed by this key",
  );
}

export async function dueAmong(assessor: Assessor, tasks: Task[]): Promise<Task[]> {
  const isDue = async (task: Task): Promise<boolean> => {
    const assessment = await assessor.assess(task);
    if (!holdsHere(assessment)) return true;
    return !task.manual && !assessment.cleanRun && hasStaleOutputs(assessor, task);
  };
  const answers = await Promise.all(tasks.map(isDue));
  return tasks.filter((_, at) => answers[at]);
}

/**
 * For a run of what is due: the tasks that held when the plan was made, and have lost their pass to
 * what has run since. A build may have written other bytes, or a check have installed packages.
 */
export async function newlyDue(
  session: Session,
  selected: Task[],
  attempted: ReadonlyMap<string, unknown>,
): Promise<Task[]> {
  const { all, tasks } = session.options;
  const isLeft = ({ name }: Task): boolean => !attempted.has(name);
  const left = selected.filter(isLeft);
  if (all || tasks?.length || attempted.size === 0 || left.length === 0) return [];
  const assessor = session.assessor();
  const assessments = await Promise.all(left.map((task) => assessor.assess(task)));
  const reasons = assessments.flatMap((assessment) => assessment.reasons);
  if (!reasons.some(({ code }) => code === "environment-changed")) return [];
  return (await planFor(session, left)).inPlace.filter(isLeft);
}

/** The prerequisites that are not ready, and those that need one of them, whose inputs it may write. */
async function duePrerequisites(assessor: Assessor, tasks: Task[]): Promise<Task[]> {
  const stale = new Set<string>();
  const due: Task[] = [];
  for (const { kind, task: need } of await assessor.prerequisites.of(tasks)) {
    if (kind === "ready" && !need.needs.some((name) => stale.has(name))) continue;
    stale.add(need.name);
    if (need.enabled && !need.manual) due.push(need);
  }
  return due;
}
