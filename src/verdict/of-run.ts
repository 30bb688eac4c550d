import type { ChildOutcome } from "../capture/child.ts";
import type { LogOutcome } from "../capture/log-file.ts";
import type { StaleInstall } from "../ecosystems/environment-types.ts";
import type { EnvironmentDuringRun } from "../environment/during-run.ts";
import { type ChangesDuringRun, changeCount, type WrittenInputs } from "../inputs/changes.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Reason, RunRecord } from "../store/record.ts";
import { append } from "../support/lists.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import type { Unmet } from "../test-results/types.ts";
import { differingKeys } from "./differences.ts";
import { environmentChangedDuringRun } from "./environment-reasons.ts";
import { because } from "./reasons.ts";
import { endedOnStaleInstall } from "./stale-install.ts";
import { type Verdict, verdictOf } from "./status.ts";

export interface StoredFile {
  path: RootPath;
  condition: "intact" | "missing" | "altered";
}

/** What a second look finds, once the command has ended. */
export interface Afterwards {
  current: CurrentInputs;
  changes: ChangesDuringRun;
  writtenInputs: WrittenInputs;
  log: StoredFile;
  manifest: StoredFile;
  environment?: EnvironmentDuringRun | undefined;
  /** What a check that was expected to install has left, and the root that it ran in. */
  staleInstall: { root: DiskPath; install: StaleInstall } | undefined;
  /** Those that started again, and those whose fingerprint is not the one that was built. */
  prerequisites: { restarted: string[]; changed: string[] };
}

export interface RunFacts {
  child: ChildOutcome;
  timeoutMs: number | undefined;
  log: LogOutcome;
  unmet: Unmet[];
  before: CurrentInputs;
  /** Absent if the runner was stopped before it had looked again. */
  after: Afterwards | undefined;
  /** The signal that stopped the runner, if one did. */
  stopSignal: string | undefined;
}

/** Whether one run was a pass, whatever happens to the files afterwards. */
export function judgeRun(facts: RunFacts): Verdict {
  const { child, log, before, after } = facts;
  const isCutShort = !after || child.kind === "interrupted";
  return verdictOf([
    ...childReasons(facts),
    ...inputReasons(before),
    ...(log.kind === "failed" ? [because.logWriteFailed(log.cause)] : []),
    ...(isCutShort ? interruption(facts) : disturbances(before, after)),
  ]);
}

/**
 * None for a check that had failed by itself: an interrupted run reaches no other worktree or
 * machine, where the pass that it contradicts would stand.
 */
function interruption(facts: RunFacts): Reason[] {
  const { child, stopSignal } = facts;
  const wasStoppedToo = child.kind === "signalled" && child.signal === stopSignal;
  const hasFailed = verdictOf(childReasons(facts)).status === "failed";
  return hasFailed && !wasStoppedToo ? [] : [because.interrupted(stopSignal)];
}

/** What did not stay as it was while the command ran. */
function disturbances(before: CurrentInputs, after: Afterwards): Reason[] {
  const { current, changes, log, manifest, prerequisites, staleInstall } = after;
  const { restarted, changed } = prerequisites;
  const changedTools = differingKeys(before.basis.tools, current.basis.tools);
  const reasons: Reason[] = [];
  if (log.condition !== "intact") reasons.push(because.logDisturbed(log.path, log.condition));
  if (manifest.condition !== "intact") {
    reasons.push(because.recordAltered(manifest.path, `it is ${manifest.condition}`));
  }
  if (restarted.length > 0) reasons.push(because.prerequisiteRestarted(restarted));
  if (changed.length > 0) reasons.push(because.prerequisiteChangedDuringRun(changed));
  if (changeCount(changes) > 0) {
    reasons.push(because.changedDuringRun(changes, after.writtenInputs));
  }
  if (changedTools.length > 0) reasons.push(because.toolsChangedDuringRun(changedTools));
  if (after.environment)
    append(reasons, environmentChangedDuringRun(after.environment, changedTools));
  if (staleInstall) reasons.push(endedOnStaleInstall(staleInstall.root, staleInstall.install));
  if (before.unreadable.length === 0 && current.unreadable.length > 0) {
    reasons.push(because.inputUnreadable(current.unreadable));
  }
  return reasons;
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

/** What keeps the current inputs from carrying a pass. */
export function inputReasons({ inputs, missingTools, unreadable }: CurrentInputs): Reason[] {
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
