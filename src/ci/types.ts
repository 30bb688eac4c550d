import type { Policy } from "../gate/effects.ts";
import type { VerifyReport } from "../gate/verify.ts";
import type { RunOptions } from "../run/types.ts";
import type { DiskPath } from "../support/paths.ts";

/** Where the passes come from that a job believes. */
export type CiJob =
  /** It runs every demanded task itself. */
  | { kind: "all" }
  /** It runs one task of a matrix, and leaves the verdict to the gate. */
  | { kind: "work"; task: string; output: DiskPath }
  | { kind: "gate"; from: DiskPath[] }
  /** It runs nothing, and takes pushed passes that these keys have signed. */
  | { kind: "signed"; signers: DiskPath };

export interface CiOptions
  extends Policy,
    Pick<RunOptions, "profile" | "jobs" | "signal" | "killSignal" | "onEvent"> {
  job: CiJob;
  /** By default, the event's. */
  base?: string | undefined;
  requireBaseline?: boolean | undefined;
  /** Takes the place of `onEvent` while the merge base's tests run. */
  onBaseEvent?: RunOptions["onEvent"];
}

/** Something that the job went on without. Later releases may add kinds. */
export type CiRemark =
  | { kind: "no-base"; trigger: string }
  | { kind: "evidence-unread"; cause: string }
  | { kind: "base-not-run"; task: string; cause: string }
  | { kind: "labels-unread"; cause: string }
  | { kind: "runs-not-kept"; cause: string }
  /** A worker's run that did not arrive whole. */
  | { kind: "run-left-out"; task: string; cause: string };

export interface CiReport extends VerifyReport {
  job: CiJob["kind"];
  /** What the pull request's labels waived. */
  waivers: string[];
  remarks: CiRemark[];
}
