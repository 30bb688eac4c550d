import { join } from "node:path";
import type { Registry } from "../registry/types.ts";
import { fileNameFor } from "../support/file-names.ts";

/** Where a project's records live. Every path is made here from names, never read from a record. */
export class Layout {
  readonly root: string;
  /** Relative to the root, for messages. */
  readonly statePath: string;
  readonly evidencePath: string;

  readonly state: string;
  readonly evidence: string;
  readonly allRuns: string;
  readonly refusals: string;
  readonly notes: string;
  /** What belongs to this checkout alone, and is safe to delete when idle. */
  readonly local: string;
  readonly statCache: string;
  readonly stateLock: string;
  readonly taskLocks: string;
  readonly forgotten: string;
  readonly conversations: string;

  constructor(root: string, { state, evidence }: Pick<Registry, "state" | "evidence">) {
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
    this.forgotten = join(this.local, "forgotten");
    this.conversations = join(this.local, "conversations");
  }

  latestLogPath(task: string): string {
    return `${this.evidencePath}/${fileNameFor(task)}.log`;
  }

  latestLog(task: string): string {
    return join(this.root, this.latestLogPath(task));
  }

  runs(task: string): string {
    return join(this.allRuns, fileNameFor(task));
  }

  runFile(task: string, runId: string, kind: RunFileKind): string {
    return join(this.runs(task), `${runId}.${kind}`);
  }

  runFilePath(task: string, runId: string, kind: RunFileKind): string {
    return `${this.evidencePath}/runs/${fileNameFor(task)}/${runId}.${kind}`;
  }

  taskLock(task: string): string {
    return join(this.taskLocks, fileNameFor(task));
  }

  builtFile(task: string): string {
    return join(this.local, "built", `${fileNameFor(task)}.json`);
  }
}

/**
 * The files that go with a run's record. The last two are empty: `imported` marks a run made
 * elsewhere, and `rejected` one that arrived damaged, whose record here is only a stand-in.
 */
export type RunFileKind = "log" | "manifest" | "sig" | "imported" | "rejected";
