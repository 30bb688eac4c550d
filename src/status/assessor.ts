import { EnvironmentReader } from "../environment/reader.ts";
import { type Found, RunFinder } from "../history/find-run.ts";
import { NearestRuns } from "../history/nearest-run.ts";
import { changesSince, type FileChanges } from "../inputs/changes.ts";
import { piecesOfStored } from "../inputs/manifest.ts";
import type { CurrentInputs, Scan } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { cleanTasks, prerequisitesOf, withPrerequisites } from "../registry/graph.ts";
import { covers, runsOnlyOn } from "../registry/platforms.ts";
import type { Task } from "../registry/types.ts";
import { readManifest } from "../store/history.ts";
import type { RunRecord, Status } from "../store/record.ts";
import { remembered } from "../support/memo.ts";
import { withoutRepeats } from "../support/text.ts";
import { passesOnlyInPlace } from "../verdict/deciding-run.ts";
import { type Finding, findingsOf } from "../verdict/findings.ts";
import { ageReasons, type DecidingRun, judgeTask } from "../verdict/of-task.ts";
import { acrossPlatforms, awaitedPlatforms } from "../verdict/platforms.ts";
import type { Verdict } from "../verdict/status.ts";
import { TaskEnvironment } from "./task-environment.ts";

export interface Assessment extends Verdict {
  task: Task;
  current: CurrentInputs;
  deciding: DecidingRun;
  /** The run that decides. */
  run: RunRecord | null;
  /** Whether `pull` brought that run. */
  imported: boolean;
  /** The passes that hold: one for each of its `platforms` that has one, or else that run. */
  passes: RunRecord[];
  findings: Finding[];
  /** Set where only a clean run helps: one that the registry brings about, or one to ask for. */
  cleanRun: "by-registry" | "by-flag" | undefined;
  /** Set if this machine cannot run it. */
  runsOnlyOn: string[] | undefined;
  /** The other platforms whose passes are all that it lacks. */
  awaiting: string[];
}

/** Whether this machine has given all that it can. */
export function holdsHere({ status, awaiting }: Assessment): boolean {
  return status === "passed" || awaiting.length > 0;
}

function isPulled(run: RunRecord | null, runs: Found["runs"]): boolean {
  return runs.some(({ runId, isImported }) => isImported && runId === run?.runId);
}

/** Whether a dependent may start: a pass proves a result, but only a run here has built anything. */
export type Readiness =
  | { kind: "ready"; task: Task; builtBy: string }
  | { kind: "not-passed"; task: Task; status: Status }
  | { kind: "not-built"; task: Task }
  | { kind: "outputs-changed"; task: Task };

/** Says why a passing run's signature is not accepted, or nothing if it is. */
export type SignatureCheck = (run: RunRecord) => Promise<string | undefined>;

/**
 * The prerequisites that one `run` has found ready. To judge all of them anew before each task made
 * a chain of 100 take 5,000 verdicts. They only let a task start: the closing report judges afresh.
 */
export type ReadyEarlier = Map<
  Task,
  { builtBy: string; fingerprint: string; assessment: Omit<Assessment, "current"> }
>;

/** Joins one scan of the files with one reading of the records, and judges each task once. */
export class Assessor {
  readonly project: Project;
  readonly scan: Scan;
  readonly environments: EnvironmentReader;
  readonly #environments = new Map<Task, Promise<TaskEnvironment>>();
  readonly #reader: RunFinder;
  readonly #nearest: NearestRuns;
  readonly #signatureProblems = new Map<string, Promise<string | undefined>>();
  readonly #checkSignature: SignatureCheck | undefined;
  readonly #readyEarlier: ReadyEarlier | undefined;
  readonly #assessments = new Map<Task, Promise<Assessment>>();
  readonly #readiness = new Map<Task, Promise<Readiness>>();
  readonly #blockingPrerequisites = new Map<Task, Promise<Readiness[]>>();
  readonly #changes = new Map<string, { changes: FileChanges | undefined }>();

  constructor(
    project: Project,
    scan: Scan,
    checkSignature?: SignatureCheck,
    readyEarlier?: ReadyEarlier,
  ) {
    this.#readyEarlier = readyEarlier;
    this.project = project;
    this.scan = scan;
    this.environments = new EnvironmentReader(project, scan);
    this.#reader = new RunFinder(project.layout, scan.hasher);
    this.#nearest = new NearestRuns(project.layout);
    this.#checkSignature = checkSignature;
  }

  assess(task: Task): Promise<Assessment> {
    return remembered(this.#assessments, task, () => this.#assess(task));
  }

  /** Of everything that the tasks need, directly or not, in the order in which it would run. */
  prerequisites(tasks: Task | Task[]): Promise<Readiness[]> {
    const { registry } = this.project;
    const direct = [tasks].flat().flatMap((task) => prerequisitesOf(registry, task));
    const all = withPrerequisites(registry, direct);
    return Promise.all(
      all.map((need) => remembered(this.#readiness, need, () => this.#ready(need))),
    );
  }

  /**
   * The unready prerequisites that shape the next step: each that is manual or disabled, and the
   * very first. Unlike listing them all, this stays quick along a chain of thousands.
   */
  blockingPrerequisites(task: Task): Promise<Readiness[]> {
    return remembered(this.#blockingPrerequisites, task, async () => {
      if ((await this.assess(task)).cleanRun) return this.#unrunnableInCopy(task);
      const unready = new Set<Readiness>();
      for (const need of prerequisitesOf(this.project.registry, task)) {
        const readiness = await remembered(this.#readiness, need, () => this.#ready(need));
        for (const earlier of await this.blockingPrerequisites(need)) unready.add(earlier);
        if (readiness.kind !== "ready") unready.add(readiness);
      }
      return [...unready].filter((need, at) => at === 0 || need.task.manual || !need.task.enabled);
    });
  }

  /** A clean run executes every prerequisite in its copy, whatever is built here. */
  #unrunnableInCopy(task: Task): Readiness[] {
    const { registry } = this.project;
    return withPrerequisites(registry, prerequisitesOf(registry, task))
      .filter(({ manual, enabled }) => manual || !enabled)
      .map((need) => ({ kind: "not-built", task: need }));
  }

  environmentOf(task: Task): Promise<TaskEnvironment> {
    return remembered(this.#environments, task, async () => {
      const inputs = await this.scan.current(task);
      const needs = await Promise.all(
        prerequisitesOf(this.project.registry, task).map((need) => this.environmentOf(need)),
      );
      return new TaskEnvironment(this.project, this.environments, { task, inputs, needs });
    });
  }

  async #assess(task: Task): Promise<Assessment> {
    const current = await this.scan.current(task);
    const earlier = this.#readyEarlier?.get(task);
    if (
      earlier?.fingerprint === current.fingerprint &&
      earlier.builtBy === (await (await this.environmentOf(task)).built())?.runId
    ) {
      return { ...earlier.assessment, current };
    }
    const needs = await Promise.all(
      prerequisitesOf(this.project.registry, task).map((need) => this.assess(need)),
    );
    const [first, ...others] = await Promise.all(
      task.platforms.map(async (platform) => ({
        ...(await this.#judge(task, needs, platform)),
        platform,
      })),
    );
    const verdict = first
      ? acrossPlatforms([first, ...others], current.fingerprint)
      : await this.#judge(task, needs);
    const { status, reasons, deciding, runs } = verdict;
    const passed = (first ? [first, ...others] : [verdict]).filter((it) => it.status === "passed");
    const run = "run" in deciding ? deciding.run : null;
    const onlyOn = runsOnlyOn(this.project.registry, task);
    return {
      status,
      reasons,
      task,
      current,
      deciding,
      run,
      imported: isPulled(run, runs),
      passes: withoutRepeats(passed.flatMap((it) => ("run" in it.deciding ? it.deciding.run : []))),
      findings: findingsOf(task.name, current, runs),
      cleanRun: this.#cleanRunOf(task, current, run),
      runsOnlyOn: onlyOn,
      awaiting: awaitedPlatforms({ status, reasons }, needs, onlyOn),
    };
  }

  /** By the runs of one platform, or of all. */
  async #judge(task: Task, needs: Assessment[], platform?: string): Promise<Verdict & Found> {
    const current = await this.scan.current(task);
    const environment = await this.environmentOf(task);
    const demandsClean = task.clean || this.project.demandsClean === true;
    const { deciding, runs } = await this.#reader.find(task.name, current.fingerprint, {
      prefersClean: demandsClean,
      among: (all) =>
        environment.candidates(platform ? all.filter((it) => covers(platform, it.platform)) : all),
      accepts: async (pass) =>
        ageReasons(pass, task, Date.now()).length === 0 && !(await this.#signatureProblem(pass)),
      nearerThan: (latest, all) =>
        this.#nearest.nearerThan(latest, this.#changesSince(latest, current), all, current),
    });
    const run = "run" in deciding ? deciding.run : null;
    const isCompared = deciding.kind === "finished" && !isPulled(run, runs);
    const verdict = judgeTask({
      task,
      current,
      deciding,
      changes: run && deciding.kind !== "running" ? this.#changesSince(run, current) : undefined,
      prerequisites: needs.map((need) => ({ name: need.task.name, status: need.status })),
      signatureProblem: run?.status === "passed" ? await this.#signatureProblem(run) : undefined,
      demandsClean,
      hasPassedInPlace:
        run?.clean === true &&
        run.status === "failed" &&
        passesOnlyInPlace(runs, current.fingerprint),
      environment: isCompared ? await environment.reasonAgainst(deciding.run) : undefined,
      now: Date.now(),
    });
    return { ...verdict, deciding, runs };
  }

  #signatureProblem(pass: RunRecord): Promise<string | undefined> {
    return remembered(this.#signatureProblems, pass.seal, async () => this.#checkSignature?.(pass));
  }

  #cleanRunOf(task: Task, current: CurrentInputs, run: RunRecord | null): Assessment["cleanRun"] {
    const { registry, demandsClean } = this.project;
    if (demandsClean) return "by-flag";
    if (cleanTasks(registry).has(task)) return "by-registry";
    const isCurrent = run?.fingerprint === current.fingerprint;
    return run?.clean && run.status === "failed" && isCurrent ? "by-flag" : undefined;
  }

  #changesSince(run: RunRecord, { inputs }: CurrentInputs): FileChanges | undefined {
    if (!run.basis || run.basis.inputs === inputs.digest) return undefined;
    return remembered(this.#changes, `${run.manifestHash} ${inputs.digest}`, () => {
      const manifest = readManifest(this.project.layout, run);
      return { changes: manifest && changesSince(piecesOfStored(manifest), inputs) };
    }).changes;
  }

  async #ready(task: Task): Promise<Readiness> {
    const assessment = await this.assess(task);
    if (!holdsHere(assessment)) return { kind: "not-passed", task, status: assessment.status };
    const built = await (await this.environmentOf(task)).built();
    if (!built) return { kind: "not-built", task };
    if (built.outputs !== (await this.scan.outputsDigest(task))) {
      return { kind: "outputs-changed", task };
    }
    const { current, ...rest } = assessment;
    const builtBy = built.runId;
    this.#readyEarlier?.set(task, { builtBy, fingerprint: current.fingerprint, assessment: rest });
    return { kind: "ready", task, builtBy };
  }
}
