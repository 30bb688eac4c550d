import type { ChangedFile } from "../../gate/changed-files.ts";
import type { HandoffReport, HandoffTask, LogEnd } from "../../report/types.ts";
import { isPlainRun } from "../../status/next-step.ts";
import type { TaskStatus } from "../../status/status-report.ts";
import type { Reason, RunRecord, Status } from "../../store/record.ts";
import { formatDuration } from "../../support/duration.ts";
import { count, withoutRepeats } from "../../support/text.ts";
import type { Finding } from "../../verdict/findings.ts";
import { baselineLines } from "../baseline.ts";
import { logCommand, signedPaths } from "../task-details.ts";

// What every format says alike. The results are plain text, which each format escapes its own way.

const WORST_FIRST: readonly Status[] = ["failed", "unverified", "pending", "running", "passed"];

export const EFFECTS: Record<Finding["effect"], string> = {
  blocks: "shuts the gate",
  warns: "warning",
  waived: "waived",
};

export const UNCOMMITTED_MEANING =
  "The checks saw these files as they are on disk, or not at all if they are not checked out. The commit does not hold them that way.";

/** What the verdict depends on comes first, and of that the worst. */
export function bySeverity<T extends TaskStatus>(tasks: readonly T[]): T[] {
  const rank = ({ status, demanded }: T): number => {
    const severity = WORST_FIRST.indexOf(status);
    return demanded && status !== "passed" ? severity : WORST_FIRST.length + severity;
  };
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}

export function openTasks<T extends TaskStatus>(tasks: readonly T[]): T[] {
  return bySeverity(tasks.filter(({ status }) => status !== "passed"));
}

export function byEffect(findings: readonly Finding[]): Finding[] {
  const order = Object.keys(EFFECTS);
  return findings.toSorted((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect));
}

/** Why a task is not `passed`, in one line. */
export function whyOpen({ status, reasons }: TaskStatus): string {
  if (status === "running") return "it is still running, so there is no result yet";
  return reasons.map(({ message }) => message).join("; ");
}

/** The changed files of a reason, each behind its sign, unless its message names them all. */
export function changesOf(reason: Reason): string[] {
  const { message, modified = [], added = [], removed = [] } = reason;
  const namesAll = [modified, added, removed].flat().every((path) => message.includes(path));
  return namesAll ? [] : signedPaths(reason);
}

export function endingOf({ exitCode, signal, status }: RunRecord): string {
  if (exitCode !== null) return `exit ${exitCode}`;
  if (signal !== null) return `killed by ${signal}`;
  return status === "running" ? "not finished" : "no exit code";
}

export function testCountsOf({ tests }: RunRecord): string | undefined {
  if (!tests) return undefined;
  const { total, passed, failed, errored, skipped } = tests;
  if (passed === total) return `${count(total, "test")} passed`;
  const others = Object.entries({ failed, errored, skipped }).filter(([, amount]) => amount > 0);
  const parts = others.map(([outcome, amount]) => `${amount} ${outcome}`);
  return [`${passed} of ${count(total, "test")} passed`, ...parts].join(", ");
}

/** An old run's figures must not read as current. */
export function runSummaryOf({ run, outdated }: HandoffTask): string {
  if (!run) return "no run";
  const took = run.durationMs !== null && formatDuration(run.durationMs);
  const summary = [endingOf(run), testCountsOf(run), took].filter(Boolean).join(", ");
  return outdated ? `outdated (${summary})` : summary;
}

/** Whether the run's log may tell why there is no pass. */
export function logMayExplain({ status, reasons }: RunRecord): boolean {
  const neverStarted = reasons.some(({ code }) => code === "spawn-failed");
  return status !== "passed" && status !== "pending" && !neverStarted;
}

export function logCaveatOf({ condition }: LogEnd): string | undefined {
  const caveats = {
    intact: undefined,
    unfinished: "The run recorded no hash for this log, so nothing vouches for it.",
    altered: "The log was changed after the run, so it is not shown.",
    missing: "The log is missing.",
  };
  return caveats[condition];
}

/** What stands in place of the checks of a file that has none. */
export function noCheckText({ needsCheck }: ChangedFile): string {
  return needsCheck ? "no check" : "needs no check";
}

export function isUncovered({ coveredBy, needsCheck }: ChangedFile): boolean {
  return coveredBy.length === 0 && needsCheck;
}

export function uncoveredFirst(files: readonly ChangedFile[]): ChangedFile[] {
  return files.toSorted((a, b) => Number(isUncovered(b)) - Number(isUncovered(a)));
}

/** What follows the number of changed files. */
export function uncoveredRemark(files: readonly ChangedFile[]): string {
  const { length } = files.filter(isUncovered);
  return length > 0 ? `, ${length} that no check covers` : "";
}

/** What the comparison with a base could not establish. */
export function uncomparedOf({ base }: HandoffReport): string | undefined {
  const lines = base ? baselineLines(base) : [];
  return lines.length > 0 ? `${lines.join("; ")}.` : undefined;
}

/** The logs of failed tasks, the report's own next command, then those of tasks that it omits. */
export function nextCommands({ tasks, next }: HandoffReport): string[] {
  const open = openTasks(tasks);
  const logs = open.flatMap((task) =>
    task.status === "failed" && task.run ? [logCommand(task, task.run)] : [],
  );
  const isRoutine = (task: HandoffTask): boolean => !task.manual && isPlainRun(task.nextStep);
  const others = open.filter((task) => task.demanded && !isRoutine(task)).map((task) => task.next);
  return withoutRepeats([...logs, next, ...others]).filter((command) => command !== null);
}

/** `2026-12-25 03:00:01 UTC`: a report is read later, and elsewhere. */
export function formatTime(time: string): string {
  const [, day, clock] = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(?:\.\d+)?Z$/.exec(time) ?? [];
  return day ? `${day} ${clock} UTC` : time;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 10);
}
