import type { ErrorCode } from "../../support/errors.ts";
import type { ContentChoice } from "../clean/run-in-git.ts";
import type { RunOptions, RunReport } from "../types.ts";

// Both ends are the same build, on a channel that nobody else can write to, so nothing is validated.

/** Tells `run --detach` that it is the runner, and not the command that starts one. */
export const RUNNER_VARIABLE = "CHECKPOINT_DETACHED_RUNNER";

/** The options of a run that can be sent to another process. */
export type DetachRequest = ContentChoice &
  Omit<
    RunOptions,
    "signal" | "killSignal" | "onEvent" | "onPlanned" | "supervisor" | "wait" | "keep"
  >;

/** The runner's one answer. */
export type DetachAnswer =
  /** A task is recorded as `running`. */
  | { kind: "started"; report: RunReport }
  /** Nothing was due, or all of it was refused. */
  | { kind: "ended"; report: RunReport }
  | { kind: "error"; code: ErrorCode; message: string }
  /** A failure of the system, or a bug. */
  | { kind: "crashed"; code: string | undefined; message: string };
