import type { CurrentInputs } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import type { RunRecord } from "../store/record.ts";
import type { Finding } from "../verdict/findings.ts";
import type { DecidingRun } from "../verdict/of-task.ts";
import type { Verdict } from "../verdict/status.ts";

/** A task's verdict, with the facts behind it. */
export interface Assessment extends Verdict {
  task: Task;
  current: CurrentInputs;
  deciding: DecidingRun;
  /** The run that decides. */
  run: RunRecord | null;
  /** Whether `pull` brought that run. */
  imported: boolean;
  /** The passes that hold: one for each of its `platforms` that has one, or else that run. */
  passes: RunRecord[];
  findings: Finding[];
  /** Set where only a clean run helps: one that the registry brings about, or one to ask for. */
  cleanRun: "by-registry" | "by-flag" | undefined;
  /** Set if this machine cannot run it. */
  runsOnlyOn: string[] | undefined;
  /** The other platforms whose passes are all that it lacks. */
  awaiting: string[];
}

/** Whether this machine has given all that it can. */
export function holdsHere({ status, awaiting }: Assessment): boolean {
  return status === "passed" || awaiting.length > 0;
}
