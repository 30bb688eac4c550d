import type { Captured } from "../capture/capture.ts";
import type { FileChanges } from "../inputs/changes.ts";
import type { StatCache } from "../inputs/stat-cache.ts";
import type { Judged } from "../project/stored.ts";
import type { Selection } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import type { NextStep } from "../status/next-step.ts";
import type { StatusReport, TaskStatus } from "../status/status-report.ts";
import type { RunRecord, Status } from "../store/record.ts";

export interface RunOptions extends Selection {
  /** Execute every enabled task that is not manual. */
  all?: boolean | undefined;
  /** Also execute the prerequisites that are not ready. */
  withNeeds?: boolean | undefined;
  /** Run in a copy that holds only the inputs, and count no other pass. */
  clean?: boolean | undefined;
  /** Leave the clean copies, which the report then lists. */
  keep?: boolean | undefined;
  /** Start nothing more after the first task that does not pass. */
  bail?: boolean | undefined;
  /** How many tasks may run at once; 1 by default. */
  jobs?: number | undefined;
  /** Overrides each task's `timeout`. */
  timeoutMs?: number | undefined;
  /** Where a task is already running, await its verdict instead of refusing. */
  wait?: boolean | undefined;
  /** Refuse manual tasks even when they are named, for callers that are not a person. */
  refuseManual?: boolean | undefined;
  /** An SSH key to sign passes with, as a path or as text; `CHECKPOINT_SIGNING_KEY` by default. */
  sign?: string | undefined;
  /** Ends the running checks and records them as interrupted. Its reason may name a signal. */
  signal?: AbortSignal | undefined;
  /** Kills them without the usual five seconds' grace. */
  killSignal?: AbortSignal | undefined;
  /** A promise returned for `output` holds the check back until it settles or the check ends. */
  onEvent?: ((event: RunEvent) => void | Promise<void>) | undefined;
  /** Gets a function that reports on the run as it stands, before any task starts. */
  onPlanned?: ((reportNow: () => Promise<RunReport>) => void) | undefined;
  supervisor?: Supervisor | undefined;
}

/** How `run --watch` steers a run. */
export interface Supervisor {
  /** What this process has read in its earlier runs. */
  cache: StatCache;
  mayStart(task: Task): boolean;
  /** The signal ends this one check. */
  begin(task: Task, fingerprint: string): AbortSignal;
  /** Returns what to record. `changes` is absent if the runner was stopped before it had looked. */
  end(task: Task, captured: Captured, changes: FileChanges | undefined): Captured;
}

/** Later releases may add kinds. */
export type RunEvent =
  | { kind: "hashing"; done: number; total: number }
  | { kind: "waiting"; task: string; holder: string }
  /** Its pass holds, but it is about to run, since its outputs here are gone or outdated. */
  | { kind: "stale-outputs"; task: string }
  | { kind: "started"; task: string; argv: string[]; lastDurationMs: number | null }
  /** Masked bytes of stdout and stderr, in their true order. */
  | { kind: "output"; task: string; chunk: Uint8Array }
  | { kind: "finished"; task: string; run: RunRecord }
  /** With `shareWorktrees`: the run could not be stored for the other worktrees. */
  | { kind: "not-shared"; task: string; cause: string }
  | { kind: "refused"; task: string; refusal: RunRefusal };

/** Why a task that was due did not start. */
export interface RunRefusal {
  /** Later releases may add codes. */
  code: "NOT_READY" | "disabled" | "manual" | "already-running" | "skipped" | "other-platform";
  message: string;
  /** What mends it, where that is no command of ours. */
  nextStep?: NextStep;
}

export type Attempt =
  | { kind: "executed"; run: RunRecord }
  | { kind: "awaited"; status: Status }
  | { kind: "refused"; refusal: RunRefusal };

/** How the tasks of one place are run: the working tree, or clean copies. */
export interface Attempter {
  /** Whether the two must not run side by side. */
  conflict: (a: Task, b: Task) => boolean;
  attempt: (task: Task) => Promise<Attempt>;
}

export interface TaskRun extends TaskStatus {
  executed: boolean;
  /** Whether another runner was running it, and this one waited for that run. */
  awaited: boolean;
  refusal: RunRefusal | null;
}

export interface RunReport extends StatusReport {
  /** Whether it was stopped from outside, by a signal for example. Then it is not `ok`. */
  interrupted: boolean;
  /** Which files the verdicts are about. */
  judged: Judged;
  /** The clean copies that were left for a look. */
  kept: string[];
  tasks: TaskRun[];
}
