import type { ChildOutcome } from "../capture/child.ts";
import type { Unmet } from "../capture/expect/types.ts";
import type { LogOutcome } from "../capture/log-file.ts";
import type { ChangesDuringRun } from "../inputs/changes.ts";
import type { Today } from "../inputs/scan.ts";
import type { Reason, RunRecord } from "../store/record.ts";
import { differingKeys } from "./differences.ts";
import { because } from "./reasons.ts";
import { type Verdict, verdictOf } from "./status.ts";

export interface RunFacts {
  child: ChildOutcome;
  timeoutMs: number | undefined;
  log: LogOutcome;
  logPath: string;
  unmet: Unmet[];
  before: Today;
  /** Absent if the runner was stopped before it had looked again. */
  after: { today: Today; changes: ChangesDuringRun } | undefined;
  /** The signal that stopped the runner, if one did. */
  stopSignal: string | undefined;
  restartedPrerequisites: string[];
}

/** Whether one run was a pass, whatever happens to the files afterwards. */
export function judgeRun(facts: RunFacts): Verdict {
  const { log, logPath, before, after, restartedPrerequisites } = facts;
  const reasons = [...childReasons(facts), ...inputReasons(before)];
  if (log.kind === "failed") reasons.push(because.logWriteFailed(log.cause));
  else if (log.condition !== "intact") reasons.push(because.logDisturbed(logPath, log.condition));
  if (restartedPrerequisites.length > 0) {
    reasons.push(because.prerequisiteRestarted(restartedPrerequisites));
  }
  if (!after || facts.child.kind === "interrupted")
    return verdictOf([...reasons, because.interrupted(facts.stopSignal)]);

  const { added, removed, modified } = after.changes;
  const changedTools = differingKeys(before.basis.tools, after.today.basis.tools);
  if (added.length + removed.length + modified.length > 0) {
    reasons.push(because.changedDuringRun(after.changes));
  }
  if (changedTools.length > 0) reasons.push(because.toolsChangedDuringRun(changedTools));
  if (before.unreadable.length === 0 && after.today.unreadable.length > 0) {
    reasons.push(because.inputUnreadable(after.today.unreadable));
  }
  return verdictOf(reasons);
}

/** What the command itself did wrong, whatever became of its inputs and its log. */
export function childReasons({
  child,
  unmet,
  timeoutMs,
}: Pick<RunFacts, "child" | "unmet" | "timeoutMs">): Reason[] {
  switch (child.kind) {
    case "exited": {
      if (child.exitCode === 0) return unmet.map(because.unmet);
      // A check that broke off has no report and few tests; saying so would bury the cause.
      const telling = unmet.filter(
        ({ code }) => code !== "report-missing" && code !== "too-few-tests",
      );
      return [because.exitCode(child.exitCode), ...telling.map(because.unmet)];
    }
    case "signalled":
      return [because.signal(child.signal)];
    case "timed-out":
      return [because.timeout(timeoutMs ?? 0)];
    case "not-started":
      return [because.spawnFailed(child.cause)];
    case "interrupted":
      return [];
  }
}

/** What keeps today's inputs from carrying a pass. */
export function inputReasons({ inputs, missingTools, unreadable }: Today): Reason[] {
  const reasons: Reason[] = [];
  if (unreadable.length > 0) reasons.push(because.inputUnreadable(unreadable));
  if (inputs.missing.length > 0) reasons.push(because.inputMissing(inputs.missing));
  if (missingTools.length > 0) reasons.push(because.toolMissing(missingTools));
  return reasons;
}

/** How the child alone fared. */
export function resultOf(child: ChildOutcome): Pick<RunRecord, "result" | "exitCode" | "signal"> {
  switch (child.kind) {
    case "exited":
      return {
        result: child.exitCode === 0 ? "passed" : "failed",
        exitCode: child.exitCode,
        signal: null,
      };
    case "signalled":
      return { result: "failed", exitCode: null, signal: child.signal };
    case "timed-out":
      return { result: "failed", exitCode: child.exitCode, signal: child.signal };
    case "interrupted":
      return { result: "unverified", exitCode: child.exitCode, signal: child.signal };
    case "not-started":
      return { result: "unverified", exitCode: null, signal: null };
  }
}
