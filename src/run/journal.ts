import { dirname } from "node:path";
import { type Captured, secretsOf } from "../capture/capture.ts";
import { maskText } from "../capture/mask.ts";
import { runningTimeMs } from "../capture/suspension.ts";
import { manifestPieces } from "../inputs/manifest.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import { forgetBuilt, recordBuilt } from "../store/built.ts";
import { writeDurably } from "../store/durable.ts";
import { storeEnvironment } from "../store/environment.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { listRuns, removeRun, writeRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { writeManifest } from "../store/manifests.ts";
import type { Owner } from "../store/owner.ts";
import { isFinished, seenBy } from "../store/precedence.ts";
import { pruneTask } from "../store/prune.ts";
import { type RunRecord, sealed } from "../store/record.ts";
import { nextRunId, type RunName, runNameOf } from "../store/run-names.ts";
import { type State, updateState } from "../store/state.ts";
import { removeOldTemporaryFiles } from "../store/temporary-files.ts";
import { listTombstones } from "../store/tombstones.ts";
import { sha256 } from "../support/digest.ts";
import { causeOf } from "../support/errors.ts";
import type { TestListFile } from "../test-results/types.ts";
import { resultOf } from "../verdict/of-run.ts";
import { because } from "../verdict/reasons.ts";
import { type Verdict, verdictOf } from "../verdict/status.ts";
import type { AfterRun, WrittenFiles } from "./after-run.ts";
import { closeCrashedRuns } from "./crashed.ts";
import type { ObservedEnvironment } from "./environment-during-run.ts";
import type { Session } from "./session.ts";
import { startingRecord } from "./starting-record.ts";
import { warningsOf } from "./warnings.ts";

/**
 * Writes a run down as it goes. History is always written before `state.json`, so that wherever a
 * crash falls, the run is either unknown and has started nothing, or known and not a pass.
 */
export class Journal {
  readonly #session: Session;
  readonly #layout: Layout;
  readonly #mask: (text: string) => string;
  readonly #clockAtStart = runningTimeMs();
  /** The runs that had ended, or begun, before this one. A pull during the run adds none. */
  readonly #known: RunName[];
  #record: RunRecord;
  #lastDurationMs: number | null = null;

  static async begin(session: Session, task: Task, owner: Owner): Promise<Journal> {
    const journal = new Journal(session, task, owner);
    await journal.#saveRunning();
    return journal;
  }

  private constructor(session: Session, task: Task, owner: Owner) {
    this.#session = session;
    this.#layout = session.project.layout;
    const secrets = secretsOf(session.project, task);
    this.#mask = (text) => maskText(text, secrets);
    this.#prepareFolders(task.name);
    const { laterHistory } = session.project;
    const histories = laterHistory ? [laterHistory, this.#layout] : [this.#layout];
    this.#known = histories.flatMap((layout) => knownRuns(layout, task.name));
    const runId = nextRunId(this.#known);
    const log = this.#layout.latestLogPath(task.name);
    const starting = startingRecord(task, { runId, owner, log, argv: task.argv.map(this.#mask) });
    this.#record = this.#sealed({ ...starting, ...session.placeFields });
  }

  get announcement(): { argv: string[]; lastDurationMs: number | null } {
    return { argv: this.#record.argv, lastDurationMs: this.#lastDurationMs };
  }

  get logFiles(): { path: string; copyPath: string } {
    const { task, runId } = this.#record;
    return {
      path: this.#layout.latestLog(task),
      copyPath: this.#layout.runFile(task, runId, "log"),
    };
  }

  written({ log }: Captured): WrittenFiles {
    const { task, runId, manifestHash } = this.#record;
    return {
      log: { path: this.#record.log, outcome: log },
      manifest: { path: this.#layout.runFilePath(task, runId, "manifest"), hash: manifestHash },
    };
  }

  async recordInputs(
    { inputs, basis, fingerprint }: CurrentInputs,
    observed: ObservedEnvironment | undefined,
  ): Promise<void> {
    const { task, runId } = this.#record;
    const [git = this.#record.git] = await Promise.all([
      this.#session.unlessStopped(() => this.#session.gitPosition()),
      writeManifest(this.#layout, this.#layout.runFile(task, runId, "manifest"), {
        hash: inputs.manifestHash(),
        content: () => manifestPieces(inputs.files()),
      }),
    ]);
    const facts = {
      beforeHashes: inputs.hashes,
      manifestHash: inputs.manifestHash(),
      basis: { ...basis },
      fingerprint,
      environment: observed?.environment ?? null,
    };
    if (observed) storeEnvironment(this.#layout, this.#record, observed);
    this.#record = this.#sealed({ ...this.#record, ...facts, git });
    await writeRun(this.#layout, this.#record);
  }

  /** For a run that was stopped before its command started. */
  abandon(): Promise<RunRecord> {
    const verdict = verdictOf([because.interrupted(this.#session.stopSignal)]);
    return this.#close({ ...verdict, result: "unverified" });
  }

  async finish(
    { status, reasons }: Verdict,
    { child, log, judgement, errorLines }: Captured,
    after: AfterRun | undefined,
  ): Promise<RunRecord> {
    const { task, runId, fingerprint } = this.#record;
    const written = log.kind === "written" ? log : undefined;
    // A check such as `git clean -fdx` may have deleted our folders.
    this.#prepareFolders(task);
    if (status === "passed" && fingerprint !== null && after) {
      const environment = after.environment?.environment.digest;
      recordBuilt(this.#layout, task, {
        runId,
        fingerprint,
        outputs: after.outputs.digest,
        environment,
      });
    }
    if (after?.environment) storeEnvironment(this.#layout, this.#record, after.environment);
    const warnings = warningsOf(child, after?.outputs);
    const hasOutputs = after && Object.keys(after.outputs.files).length > 0;
    return this.#close({
      ...resultOf(child),
      status,
      reasons: reasons.map((reason) => ({ ...reason, message: this.#mask(reason.message) })),
      hashes: after?.current.inputs.hashes ?? {},
      logHash: written?.hash ?? null,
      logBytes: written?.bytes ?? null,
      logOmittedBytes: written?.omittedBytes ?? 0,
      tests: judgement.tests && { ...judgement.tests },
      failures: judgement.failures.map((failure) => ({ ...failure })),
      ...(errorLines.length > 0 && { errorLines }),
      ...(judgement.testList && { testList: await this.#keepTestList(judgement.testList) }),
      reports: judgement.reports,
      ...(after?.environment && { environment: after.environment.environment }),
      ...(hasOutputs && { outputs: after.outputs }),
      ...(warnings.length > 0 && { warnings }),
    });
  }

  async #keepTestList({ bytes, unnamed }: TestListFile): Promise<RunRecord["testList"]> {
    const { task, runId } = this.#record;
    if (bytes) await writeDurably(this.#layout.runFile(task, runId, "tests.gz"), bytes);
    return { hash: bytes && sha256(bytes), unnamed };
  }

  async #saveRunning(): Promise<void> {
    const { task, runId } = this.#record;
    await closeCrashedRuns(this.#layout, task);
    removeOldTemporaryFiles(this.#layout, task);
    await writeRun(this.#layout, this.#record);
    const setRunning = ({ tasks }: State): void => {
      this.#lastDurationMs = tasks.get(task)?.durationMs ?? null;
      tasks.set(task, this.#record);
    };
    try {
      await updateState(this.#layout, setRunning, this.#session.stop);
    } catch (error) {
      // Nothing has started, so the old verdict should stand.
      removeRun(this.#layout.runs(task), runId);
      throw error;
    }
    forgetBuilt(this.#layout, task);
  }

  async #close(ending: Partial<RunRecord>): Promise<RunRecord> {
    const { owner: _runner, ...soFar } = this.#record;
    const durationMs = Math.round(runningTimeMs() - this.#clockAtStart);
    const run = this.#sealed({
      ...soFar,
      ...ending,
      checkedAt: new Date().toISOString(),
      durationMs,
    });
    try {
      if (run.status === "passed") await this.#session.signer?.sign(run);
    } finally {
      // Saved after signing, so that no reader sees the pass unsigned, and even if signing fails.
      await this.#save(run);
    }
    return run;
  }

  async #save(run: RunRecord): Promise<void> {
    await writeRun(this.#layout, run);
    if (run.tests)
      await (await import("../gate/baseline/keep.ts")).pinBaselines(this.#session.project, run);
    if (this.#layout.common) await this.#shareWithWorktrees(run.task);
    await updateState(this.#layout, ({ tasks }) => tasks.set(run.task, run), this.#session.kill);
    pruneTask(this.#layout, run.task, this.#session.project.registry.keepRuns);
    await this.#session.emit({ kind: "finished", task: run.task, run });
  }

  /** A sandbox may keep git's folder read-only. The run counts here all the same. */
  async #shareWithWorktrees(task: string): Promise<void> {
    const { shareWithWorktrees } = await import("../store/common-store.ts");
    try {
      await shareWithWorktrees(this.#layout, task, this.#session.project.registry.keepRuns);
    } catch (error) {
      await this.#session.emit({ kind: "not-shared", task, cause: causeOf(error) });
    }
  }

  #sealed(record: RunRecord): RunRecord {
    return sealed({ ...record, seen: seenBy(runNameOf(record), this.#known) });
  }

  #prepareFolders(task: string): void {
    const built = this.#session.copy ? [] : [dirname(this.#layout.builtFile(task))];
    prepareFolders(this.#layout, this.#layout.runs(task), ...built);
  }
}

/** A pull may bring a pruned failure back, and a pass has to have seen it to lift it. */
function knownRuns(layout: Layout, task: string): RunName[] {
  const pruned = layout.histories.flatMap((store) => listTombstones(store, store.runs(task)));
  return [...pruned.filter(isFinished), ...listRuns(layout, task)];
}
