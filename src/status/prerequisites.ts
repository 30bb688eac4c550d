import type { CurrentInputs, Scan } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { prerequisitesOf, withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import type { Status } from "../store/record.ts";
import { remembered } from "../support/memo.ts";
import { type Assessment, holdsHere } from "./assessment.ts";
import type { TaskEnvironment } from "./task-environment.ts";

/** Whether a dependent may start: a pass proves a result, but only a run here has built anything. */
export type Readiness =
  | { kind: "ready"; task: Task; builtBy: string }
  | { kind: "not-passed"; task: Task; status: Status }
  | { kind: "not-built"; task: Task }
  | { kind: "outputs-changed"; task: Task };

/**
 * The prerequisites that one `run` has found ready. To judge all of them anew before each task made
 * a chain of 100 take 5,000 verdicts. They only let a task start: the closing report judges afresh.
 */
export type ReadyEarlier = Map<
  Task,
  { builtBy: string; fingerprint: string; assessment: Omit<Assessment, "current"> }
>;

interface Verdicts {
  project: Project;
  scan: Scan;
  assess(task: Task): Promise<Assessment>;
  environmentOf(task: Task): Promise<TaskEnvironment>;
}

/** Tells whether the tasks that a task needs have passed, and have built here what it will use. */
export class Prerequisites {
  readonly #verdicts: Verdicts;
  readonly #readyEarlier: ReadyEarlier | undefined;
  readonly #readiness = new Map<Task, Promise<Readiness>>();
  readonly #blocking = new Map<Task, Promise<Readiness[]>>();

  constructor(verdicts: Verdicts, readyEarlier?: ReadyEarlier) {
    this.#verdicts = verdicts;
    this.#readyEarlier = readyEarlier;
  }

  /** Of everything that the tasks need, directly or not, in the order in which it would run. */
  of(tasks: Task | Task[]): Promise<Readiness[]> {
    return Promise.all(this.#allNeededBy([tasks].flat()).map((need) => this.#readinessOf(need)));
  }

  /**
   * The unready prerequisites that shape the next step: each that is manual or disabled, and the
   * very first. Unlike listing them all, this stays quick along a chain of thousands.
   */
  blocking(task: Task): Promise<Readiness[]> {
    return remembered(this.#blocking, task, async () => {
      if ((await this.#verdicts.assess(task)).cleanRun) return this.#unrunnableInCopy(task);
      const unready = new Set<Readiness>();
      for (const need of prerequisitesOf(this.#verdicts.project.registry, task)) {
        const readiness = await this.#readinessOf(need);
        for (const earlier of await this.blocking(need)) unready.add(earlier);
        if (readiness.kind !== "ready") unready.add(readiness);
      }
      return [...unready].filter((need, at) => at === 0 || need.task.manual || !need.task.enabled);
    });
  }

  /** The verdict by which this `run` found the task ready, if its inputs and its build are the same. */
  async earlierAssessment(task: Task, current: CurrentInputs): Promise<Assessment | undefined> {
    const earlier = this.#readyEarlier?.get(task);
    if (earlier?.fingerprint !== current.fingerprint) return undefined;
    const built = await (await this.#verdicts.environmentOf(task)).built();
    return earlier.builtBy === built?.runId ? { ...earlier.assessment, current } : undefined;
  }

  #allNeededBy(tasks: Task[]): Task[] {
    const { registry } = this.#verdicts.project;
    const direct = tasks.flatMap((task) => prerequisitesOf(registry, task));
    return withPrerequisites(registry, direct);
  }

  /** A clean run executes every prerequisite in its copy, whatever is built here. */
  #unrunnableInCopy(task: Task): Readiness[] {
    return this.#allNeededBy([task])
      .filter(({ manual, enabled }) => manual || !enabled)
      .map((need) => ({ kind: "not-built", task: need }));
  }

  #readinessOf(task: Task): Promise<Readiness> {
    return remembered(this.#readiness, task, () => this.#examine(task));
  }

  async #examine(task: Task): Promise<Readiness> {
    const assessment = await this.#verdicts.assess(task);
    if (!holdsHere(assessment)) return { kind: "not-passed", task, status: assessment.status };
    const built = await (await this.#verdicts.environmentOf(task)).built();
    if (!built) return { kind: "not-built", task };
    if (built.outputs !== (await this.#verdicts.scan.outputsDigest(task))) {
      return { kind: "outputs-changed", task };
    }
    const { current, ...rest } = assessment;
    const builtBy = built.runId;
    this.#readyEarlier?.set(task, { builtBy, fingerprint: current.fingerprint, assessment: rest });
    return { kind: "ready", task, builtBy };
  }
}
