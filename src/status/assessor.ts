import { EnvironmentReader } from "../environment/reader.ts";
import { type Found, RunFinder } from "../history/find-run.ts";
import { NearestRuns } from "../history/nearest-run.ts";
import { changesSince, type FileChanges } from "../inputs/changes.ts";
import { piecesOfStored } from "../inputs/manifest.ts";
import type { CurrentInputs, Scan } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { cleanTasks, prerequisitesOf } from "../registry/graph.ts";
import { covers, runsOnlyOn } from "../registry/platforms.ts";
import type { Task } from "../registry/types.ts";
import { readManifest } from "../store/history.ts";
import type { RunRecord } from "../store/record.ts";
import { remembered } from "../support/memo.ts";
import { withoutRepeats } from "../support/text.ts";
import { passesOnlyInPlace } from "../verdict/deciding-run.ts";
import { findingsOf } from "../verdict/findings.ts";
import { ageReasons, judgeTask } from "../verdict/of-task.ts";
import { acrossPlatforms, awaitedPlatforms } from "../verdict/platforms.ts";
import type { Verdict } from "../verdict/status.ts";
import type { Assessment } from "./assessment.ts";
import { Prerequisites, type ReadyEarlier } from "./prerequisites.ts";
import { TaskEnvironment } from "./task-environment.ts";

function isPulled(run: RunRecord | null, runs: Found["runs"]): boolean {
  return runs.some(({ runId, isImported }) => isImported && runId === run?.runId);
}

/** Says why a passing run's signature is not accepted, or nothing if it is. */
export type SignatureCheck = (run: RunRecord) => Promise<string | undefined>;

/** Joins one scan of the files with one reading of the records, and judges each task once. */
export class Assessor {
  readonly project: Project;
  readonly scan: Scan;
  readonly environments: EnvironmentReader;
  readonly prerequisites: Prerequisites;
  readonly #environments = new Map<Task, Promise<TaskEnvironment>>();
  readonly #finder: RunFinder;
  readonly #nearest: NearestRuns;
  readonly #signatureProblems = new Map<string, Promise<string | undefined>>();
  readonly #checkSignature: SignatureCheck | undefined;
  readonly #assessments = new Map<Task, Promise<Assessment>>();
  readonly #changes = new Map<string, { changes: FileChanges | undefined }>();

  constructor(
    project: Project,
    scan: Scan,
    checkSignature?: SignatureCheck,
    readyEarlier?: ReadyEarlier,
  ) {
    this.project = project;
    this.scan = scan;
    this.environments = new EnvironmentReader(project, scan);
    this.prerequisites = new Prerequisites(this, readyEarlier);
    this.#finder = new RunFinder(project.layout, scan.hasher);
    this.#nearest = new NearestRuns(project.layout);
    this.#checkSignature = checkSignature;
  }

  assess(task: Task): Promise<Assessment> {
    return remembered(this.#assessments, task, () => this.#assess(task));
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
    const earlier = await this.prerequisites.earlierAssessment(task, current);
    if (earlier) return earlier;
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
    const { deciding, runs } = await this.#finder.find(task.name, current.fingerprint, {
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
}
