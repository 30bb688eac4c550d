import { join } from "node:path";
import type { Registry } from "../registry/types.ts";
import { fileNameFor } from "../support/file-names.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";

/** Where a project's records live. Every path is made here from names, never read from a record. */
export class Layout {
  readonly root: DiskPath;
  /** Relative to the root, for messages. */
  readonly statePath: RootPath;
  readonly evidencePath: RootPath;

  readonly state: DiskPath;
  readonly evidence: DiskPath;
  readonly allRuns: DiskPath;
  readonly refusals: DiskPath;
  readonly notes: DiskPath;
  /** What belongs to this checkout alone, and is safe to delete when idle. */
  readonly local: DiskPath;
  readonly statCache: DiskPath;
  readonly stateLock: DiskPath;
  readonly taskLocks: DiskPath;
  readonly tombstones: DiskPath;
  readonly conversations: DiskPath;

  readonly #built: DiskPath;

  /** `built` is for a clean copy, where what is built is no part of this checkout. */
  constructor(
    root: DiskPath,
    { state, evidence }: Pick<Registry, "state" | "evidence">,
    built?: DiskPath,
  ) {
    this.root = root;
    this.statePath = state;
    this.evidencePath = evidence;
    this.state = join(root, state);
    this.evidence = join(root, evidence);
    this.allRuns = join(this.evidence, "runs");
    this.refusals = join(this.evidence, "refusals");
    this.notes = join(this.evidence, "notes");
    this.local = join(this.evidence, ".local");
    this.statCache = join(this.local, "stat-cache");
    this.stateLock = join(this.local, "state.lock");
    this.taskLocks = join(this.local, "locks");
    this.tombstones = join(this.local, "forgotten");
    this.conversations = join(this.local, "conversations");
    this.#built = built ?? join(this.local, "built");
  }

  latestLogPath(task: string): RootPath {
    return `${this.evidencePath}/${fileNameFor(task)}.log`;
  }

  latestLog(task: string): DiskPath {
    return join(this.root, this.latestLogPath(task));
  }

  runs(task: string): DiskPath {
    return join(this.allRuns, fileNameFor(task));
  }

  runFile(task: string, runId: string, kind: RunFileKind): DiskPath {
    return join(this.runs(task), `${runId}.${kind}`);
  }

  runFilePath(task: string, runId: string, kind: RunFileKind): RootPath {
    return `${this.evidencePath}/runs/${fileNameFor(task)}/${runId}.${kind}`;
  }

  taskLock(task: string): DiskPath {
    return join(this.taskLocks, fileNameFor(task));
  }

  builtFile(task: string): DiskPath {
    return join(this.#built, `${fileNameFor(task)}.json`);
  }
}

/**
 * The files that go with a run's record. The last two are empty: `imported` marks a run made
 * elsewhere, and `rejected` one that arrived damaged, whose record here is only a placeholder.
 */
export type RunFileKind = "log" | "manifest" | "sig" | "imported" | "rejected";
