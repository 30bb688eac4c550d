import type { VerifyReport } from "../gate/verify.ts";
import type { HandoffReport } from "../report/types.ts";
import type { RunEvent, RunReport } from "../run/types.ts";
import type { StatusReport } from "../status/status-report.ts";

// The operations behind these take more. Only what is written here is promised for good.

export interface OpenOptions {
  /** What checks inherit, and what `env` and `tools` are read from. By default, this process's. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

export interface StatusOptions {
  /** Task names, or patterns with `*`. Without them, the profile's tasks, or else the required ones. */
  tasks?: readonly string[] | undefined;
  profile?: string | undefined;
  /** First wait for the runs that are going on, in any process. */
  wait?: boolean | undefined;
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface VerifyOptions extends StatusOptions {
  /** Judge this commit instead of the working tree. */
  rev?: string | undefined;
  /** Judge git's index instead of the working tree. */
  staged?: boolean | undefined;
  /** Count only passes that were made in a clean copy. */
  clean?: boolean | undefined;
  /** Compare with the merge base of this revision, and add the findings. */
  base?: string | undefined;
  /** With `base`: a changed file outside these globs shuts the gate. */
  scope?: readonly string[] | undefined;
  /** With `base`: tests that cannot be compared with the base's shut the gate. */
  requireBaseline?: boolean | undefined;
  /** Findings that would only warn shut the gate. */
  strict?: boolean | undefined;
  /** Findings to waive, each as `CODE` or `CODE:task`. */
  allow?: readonly string[] | undefined;
  /** An allowed_signers file, relative to the root. Only passes signed by one of its keys count. */
  signers?: string | undefined;
}

export interface RunOptions {
  /** Task names, or patterns with `*`. Without them, whatever is due. */
  tasks?: readonly string[] | undefined;
  profile?: string | undefined;
  /** Run every enabled task that is not manual. */
  all?: boolean | undefined;
  /** Also run the prerequisites that are not ready. */
  withNeeds?: boolean | undefined;
  /** Run in a copy that holds the inputs and nothing else. */
  clean?: boolean | undefined;
  /** Run in a clean copy of git's index. */
  staged?: boolean | undefined;
  /** Run in a clean copy of this commit, with its registry. */
  rev?: string | undefined;
  /** Leave the clean copies, which the report lists as `kept`. */
  keep?: boolean | undefined;
  /** Start nothing more after a task that does not pass. */
  bail?: boolean | undefined;
  /** How many tasks may run at once; 1 by default. */
  jobs?: number | undefined;
  /** Overrides each task's `timeout`. */
  timeoutMs?: number | undefined;
  /** Where a task is already running, await its verdict. */
  wait?: boolean | undefined;
  /** Ends the checks and records them as interrupted. The call still resolves, with `ok` false. */
  signal?: AbortSignal | undefined;
  /**
   * A promise returned for `output` holds the check back until it settles. If the listener
   * throws, the run is interrupted and recorded, and the call rejects with that error.
   */
  onEvent?: ((event: RunEvent) => unknown) | undefined;
}

export interface ReportOptions {
  profile?: string | undefined;
  /** Add the files changed since the merge base of this revision, and the findings. */
  base?: string | undefined;
  /** With `base`: add the unified diff. */
  diff?: boolean | undefined;
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** Each call reads the registry anew, and resolves to what its command prints with `--json`. */
export interface CheckpointProject {
  /** The folder that holds `checks/`. */
  readonly root: string;
  run(options?: RunOptions): Promise<RunReport>;
  status(options?: StatusOptions): Promise<StatusReport>;
  verify(options?: VerifyOptions): Promise<VerifyReport>;
  report(options?: ReportOptions): Promise<HandoffReport>;
}
