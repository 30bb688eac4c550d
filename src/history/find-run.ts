import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Hasher } from "../inputs/hasher.ts";
import { isOwn, type ListedRun, listRuns, type ReadRun, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { lockHolder } from "../store/lock.ts";
import { liveness } from "../store/owner.ts";
import { isPass } from "../store/precedence.ts";
import { agrees, type RunRecord, type StateEntry } from "../store/record.ts";
import { readState, type State } from "../store/state.ts";
import { remembered } from "../support/memo.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import { canDecide, decidingRun, isAbout } from "../verdict/deciding-run.ts";
import type { StoredFile } from "../verdict/of-run.ts";
import type { DecidingRun } from "../verdict/of-task.ts";

const MOST_READINGS = 4;

export interface Found {
  deciding: DecidingRun;
  runs: ListedRun[];
}

interface Choice {
  prefersClean?: boolean;
  /** Leaves out the runs that cannot decide, as those of another platform or environment. */
  among?: (runs: readonly ListedRun[]) => Promise<readonly ListedRun[]>;
  /** Whether a pass meets what is demanded of it. If not, another on the same inputs may. */
  accepts?: (pass: RunRecord) => Promise<boolean>;
  /** Where no run has the fingerprint: that of a run which explains it better than the latest. */
  nearerThan?: (latest: RunRecord, runs: readonly ListedRun[]) => string | undefined;
}

type Altered = Extract<DecidingRun, { kind: "altered" }>;

/** Finds the run that decides a task, and checks what is stored of it. It takes no lock. */
export class RunFinder {
  readonly #layout: Layout;
  readonly #hasher: Hasher;
  readonly #records = new Map<string, ReadRun>();
  #state: State;

  constructor(layout: Layout, hasher: Hasher) {
    this.#layout = layout;
    this.#hasher = hasher;
    this.#state = readState(layout);
  }

  /** A run that starts or ends meanwhile can look like damage, so that is read a second time. */
  async find(task: string, fingerprint: string, choice: Choice = {}): Promise<Found> {
    let runs = listRuns(this.#layout, task);
    for (let reading = 1; ; reading++) {
      const deciding = await this.#read(task, fingerprint, runs, choice);
      if (!isDoubtful(deciding) || reading === MOST_READINGS) return { deciding, runs };

      const entryBefore = this.#state.tasks.get(task);
      this.#state = readState(this.#layout);
      const runsNow = listRuns(this.#layout, task);
      const hasSameEntry = entryBefore?.seal === this.#state.tasks.get(task)?.seal;
      if (hasSameEntry && namesOf(runsNow) === namesOf(runs)) return { deciding, runs };
      runs = runsNow;
    }
  }

  async #read(
    task: string,
    fingerprint: string,
    runs: ListedRun[],
    choice: Choice,
  ): Promise<DecidingRun> {
    const entry = this.#state.tasks.get(task);
    // The common store outlives the state, which a new worktree does not have either.
    if (!entry && !this.#layout.common) return { kind: "none" };

    const own = runs.filter(isOwn);
    const latestLocal = own.findLast(({ isImported }) => !isImported);
    if (
      latestLocal?.outcome === "started" &&
      (!latestLocal.isFromGit?.() || isAbout(latestLocal, fingerprint))
    ) {
      const started = this.#record(task, latestLocal);
      const isAlive =
        started.kind === "intact" && runnerOf(this.#layout, started.record) === "alive";
      if (isAlive) return { kind: "running", run: started.record };
    }
    const problem = entry && this.#problemWith(task, entry, runs);
    if (problem) return problem;

    const name = await this.#choose(
      task,
      fingerprint,
      (await choice.among?.(runs)) ?? runs,
      choice,
    );
    if (!name) return { kind: "none" };
    const read = this.#record(task, name);
    if (read.kind === "altered") return read;
    const run = read.record;
    if (run.status === "running") {
      const lockedBy = runnerOf(this.#layout, run) === "unknown" ? run.owner : undefined;
      return { kind: "abandoned", run, lockedBy };
    }

    const isLatest = run.runId === entry?.runId && name === own.findLast(canDecide);
    const inHistory = (kind: "log" | "manifest"): string =>
      this.#layout.runFilePath(task, run.runId, kind);
    const logPath = isLatest ? this.#layout.latestLogPath(task) : inHistory("log");
    const manifest = await this.#check(inHistory("manifest"), run.manifestHash);
    return {
      kind: "finished",
      run,
      isLatest,
      manifest,
      log: await this.#check(logPath, run.logHash),
    };
  }

  async #choose(
    task: string,
    fingerprint: string,
    runs: readonly ListedRun[],
    choice: Choice,
  ): Promise<ListedRun | undefined> {
    const first = decidingRun(runs, fingerprint, choice);
    const read = first && this.#record(task, first);
    if (!first || read?.kind !== "intact") return first;
    if (!isAbout(first, fingerprint)) {
      const nearer = choice.nearerThan?.(read.record, runs);
      return nearer === undefined ? first : decidingRun(runs, nearer);
    }

    // Each pass that will not do is taken out, so that it lifts no failure for an earlier one.
    let rest = runs.filter((run) => isAbout(run, fingerprint));
    for (let run: ListedRun | undefined = first; run && isPass(run); ) {
      const pass = this.#record(task, run);
      if (pass.kind === "altered") break;
      if ((await choice.accepts?.(pass.record)) ?? true) return run;
      rest = rest.filter((other) => other !== run);
      run = decidingRun(rest, fingerprint, choice);
    }
    return first;
  }

  /** `state.json` must repeat what history says, and the newest record there must be readable. */
  #problemWith(task: string, entry: StateEntry, runs: ListedRun[]): Altered | undefined {
    const file = `its record in ${this.#layout.statePath}`;
    const copy = runs.find(({ runId }) => runId === entry.runId);
    if (!copy) {
      // As in a clone that has the state file but none of the evidence.
      const hasLog = existsSync(this.#layout.latestLog(task));
      const missingLog = hasLog ? undefined : this.#layout.latestLogPath(task);
      return { kind: "altered", file, cause: "history has no such run", missingLog };
    }
    // A placeholder is unreadable on purpose, and must only affect the fingerprint in its name.
    const stored = runs.filter(({ isRejected }) => !isRejected);
    const newest = this.#record(task, stored.findLast(canDecide) ?? copy);
    if (newest.kind === "altered") return newest;
    const original = this.#record(task, copy);
    if (original.kind === "altered") return original;
    // A run ends in history before it does in the state, which may therefore still say `running`.
    if (entry.status === "running" || agrees(entry, original.record)) return undefined;
    return { kind: "altered", file, cause: "it differs from the run in history" };
  }

  #record(task: string, name: ListedRun): { kind: "intact"; record: RunRecord } | Altered {
    const key = `${task}/${name.fileName}`;
    const read = remembered(this.#records, key, () => readRun(this.#layout, task, name));
    if (read.kind === "intact") return read;
    return { kind: "altered", file: `the record of run ${name.runId}`, cause: read.cause };
  }

  #check(path: RootPath, hash: string | null): Promise<StoredFile> {
    return checkStored(this.#layout.root, this.#hasher, { path, hash });
  }
}

/** Whether a log or manifest still has the hash that its run recorded. */
export async function checkStored(
  root: DiskPath,
  hasher: Hasher,
  { path, hash }: { path: RootPath; hash: string | null },
): Promise<StoredFile> {
  // A run that recorded no hash is no pass, and says why itself.
  if (hash === null) return { path, condition: "intact" };
  const file = await hasher.hashOne(join(root, path), path);
  if (!file) return { path, condition: "missing" };
  return { path, condition: "hash" in file && file.hash === hash ? "intact" : "altered" };
}

/** A process that is alive but has let go of the lock has given up on the run. */
export function runnerOf(layout: Layout, { task, owner }: RunRecord): "alive" | "dead" | "unknown" {
  const holder = lockHolder(layout.taskLock(task));
  return holder && holder.id === owner?.id ? liveness(holder) : "dead";
}

function isDoubtful(deciding: DecidingRun): boolean {
  if (deciding.kind !== "finished")
    return deciding.kind === "altered" || deciding.kind === "abandoned";
  return deciding.log.condition !== "intact" || deciding.manifest.condition !== "intact";
}

function namesOf(runs: ListedRun[]): string {
  return runs.map(({ fileName }) => fileName).join();
}
