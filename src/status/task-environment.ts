import {
  changedPackages,
  changedParts,
  digestOfParts,
  type PartChange,
} from "../environment/compare.ts";
import type { CurrentEnvironment, EnvironmentReader } from "../environment/reader.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../registry/types.ts";
import { type Built, readBuilt } from "../store/built.ts";
import {
  type Environment,
  type EnvironmentPart,
  readPackageLists,
  shortDigest,
} from "../store/environment.ts";
import { type ListedRun, listRuns, readRun } from "../store/history.ts";
import { mayShareInputs } from "../store/precedence.ts";
import type { Reason, RunRecord } from "../store/record.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { digestOf } from "../support/digest.ts";
import { lazy } from "../support/memo.ts";
import { inCurrentEnvironment } from "../verdict/by-environment.ts";
import { differingKeys } from "../verdict/differences.ts";
import { environmentDiffers, environmentNotRecorded } from "../verdict/environment-reasons.ts";

/** Holds one task's runs against what it would run on now. Nothing is read until a run asks for it. */
export class TaskEnvironment {
  readonly #project: Project;
  readonly #reader: EnvironmentReader;
  readonly #task: Task;
  readonly #inputs: CurrentInputs;
  readonly #needs: TaskEnvironment[];

  constructor(
    project: Project,
    reader: EnvironmentReader,
    { task, inputs, needs }: { task: Task; inputs: CurrentInputs; needs: TaskEnvironment[] },
  ) {
    this.#project = project;
    this.#reader = reader;
    this.#task = task;
    this.#inputs = inputs;
    this.#needs = needs;
  }

  /** A hook has no environment of its own: it takes that of the newest run whose parts are intact. */
  readonly current: () => Promise<CurrentEnvironment> = lazy(async () => {
    const outputs = await this.outputsOfNeeds();
    if (!this.#project.isHook) return this.#reader.current(this.#task, outputs);
    const tried = new Set<string | undefined>();
    for (const run of this.#localRuns().toReversed()) {
      if (tried.has(run.environment?.digest)) continue;
      tried.add(run.environment?.digest);
      const recorded = this.#recordOf(run)?.environment;
      if (!recorded || !this.#reader.machine().made(recorded)) continue;
      const now = await this.#reader.whereRecorded(this.#task, outputs, recorded);
      if (digestsOf(now.environment).includes(shortDigest(recorded.digest))) return now;
    }
    return this.#reader.current(this.#task, outputs);
  });

  /** The runs among which the deciding one is chosen. */
  async candidates(runs: readonly ListedRun[]): Promise<readonly ListedRun[]> {
    const fingerprint = shortFingerprint(this.#inputs.fingerprint);
    const matching = runs.filter((run) => mayShareInputs(run, { fingerprint }));
    const marks = new Set(matching.flatMap(({ environment }) => environment?.digest ?? []));
    if (!this.#task.trackEnvironment || marks.size < 2) return runs;
    const { environment } = await this.current();
    const now = { machine: environment.machine, digests: digestsOf(environment) };
    return inCurrentEnvironment(matching, now);
  }

  /** Why a run that was not pulled does not hold here now. Other machines' runs are not compared. */
  async reasonAgainst(run: RunRecord): Promise<Reason | undefined> {
    const { environment: recorded, basis } = run;
    if (!this.#task.trackEnvironment || recorded === undefined) return undefined;
    // Another command has other programs, which is no news.
    if (!basis || differingKeys(basis.definition, this.#inputs.basis.definition).length > 0)
      return undefined;
    if (recorded === null) return environmentNotRecorded();
    if (!this.#reader.machine().made(recorded)) return undefined;

    const now = this.#project.isHook
      ? await this.#reader.whereRecorded(this.#task, await this.outputsOfNeeds(), recorded)
      : await this.current();
    const changes = changedParts(recorded, now.environment).filter(
      (change) => !this.#isSaidOtherwise(change, run),
    );
    return changes.length > 0
      ? environmentDiffers(this.#withPackages(changes, run, now))
      : undefined;
  }

  /** What the task last built here, if that was from the current inputs and environment. */
  readonly built: () => Promise<Built | undefined> = lazy(async () => {
    const built = readBuilt(this.#project.layout, this.#task.name);
    if (built?.fingerprint !== this.#inputs.fingerprint) return undefined;
    const isCompared = this.#task.trackEnvironment && this.#task.outputs.length > 0;
    if (!isCompared || built.environment === undefined) return built;
    const { environment } = await this.current();
    return digestsOf(environment).includes(shortDigest(built.environment)) ? built : undefined;
  });

  /**
   * The digest of what this task and its prerequisites wrote, as their runs recorded it. It does not
   * look at the disk, so deleting `dist` leaves the pass of the tests that used it.
   */
  readonly #outputs: () => Promise<string | undefined> = lazy(async () => {
    const inherited = (await this.outputsOfNeeds()).map(({ digest }) => digest);
    if (this.#task.outputs.length === 0)
      return inherited.length > 0 ? digestOf(inherited) : undefined;
    const own = (await this.built())?.outputs ?? (await this.#outputsInHistory());
    return own && (inherited.length > 0 ? digestOf([own, inherited]) : own);
  });

  async #outputsInHistory(): Promise<string | undefined> {
    for (const run of (await this.candidates(this.#localRuns())).toReversed()) {
      const record = run.outcome === "passed" ? this.#recordOf(run) : undefined;
      if (record?.outputs && !record.clean) return record.outputs.digest;
    }
    return undefined;
  }

  async outputsOfNeeds(): Promise<EnvironmentPart[]> {
    // Leaves the caller's stack, which a chain of thousands of tasks would overflow.
    await Promise.resolve();
    const parts: EnvironmentPart[] = [];
    for (const need of this.#needs) {
      const digest = await need.#outputs();
      if (digest) parts.push({ kind: "outputs", name: need.#task.name, digest });
    }
    return parts.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  #isSaidOtherwise({ kind, name, before, after }: PartChange, run: RunRecord): boolean {
    const { basis, fingerprint } = this.#inputs;
    if (kind === "program") return run.basis?.tools[name] !== basis.tools[name];
    // Without outputs on one side, it was a clean run, or the prerequisite has not passed.
    return kind === "outputs" && (!before || !after || run.fingerprint !== fingerprint);
  }

  #withPackages(changes: PartChange[], run: RunRecord, now: CurrentEnvironment): PartChange[] {
    if (!changes.some(({ kind }) => kind === "packages")) return changes;
    const was = readPackageLists(this.#project.layout, run);
    const is = this.#reader.packagesOf(now);
    return changes.map((change) => {
      const [before, after] =
        change.kind === "packages" ? [was?.[change.name], is[change.name]] : [];
      return before && after ? { ...change, packages: changedPackages(before, after) } : change;
    });
  }

  /** Those with the current fingerprint. */
  #localRuns(): ListedRun[] {
    const fingerprint = shortFingerprint(this.#inputs.fingerprint);
    return listRuns(this.#project.layout, this.#task.name).filter(
      (run) => !run.isImported && run.fingerprint === fingerprint,
    );
  }

  #recordOf(run: ListedRun): RunRecord | undefined {
    const read = readRun(this.#project.layout, this.#task.name, run);
    return read.kind === "intact" ? read.record : undefined;
  }
}

/** A clean run builds its prerequisites for itself, and so records none of their outputs. */
function digestsOf({ digest, parts }: Environment): string[] {
  return [digest, digestOfParts(parts.filter(({ kind }) => kind !== "outputs"))].map(shortDigest);
}
