import type { RunEvent, RunReport } from "../run/types.ts";
import type { RunRecord } from "../store/record.ts";
import { formatDuration } from "../support/duration.ts";
import { commandLine } from "../support/text.ts";
import { findingLines, section } from "./status.ts";
import { MARKS, paintFor, type Style } from "./style.ts";
import { refusalText, testsText } from "./task-details.ts";
import { taskTable } from "./task-table.ts";
import { asLines, printable } from "./text.ts";
import {
  awaitedText,
  holding,
  lastLine,
  type VerdictWords,
  verdictLine,
  verdictOf,
} from "./verdict.ts";

/** The line that announces an event between the checks' own output. */
export function eventLine(
  event: Exclude<RunEvent, { kind: "output" | "hashing" }>,
  style: Style,
): string {
  const task = style.bold(event.task);
  switch (event.kind) {
    case "started":
      return `${style.cyan(MARKS.running)} ${task}  ${style.dim(printable(commandLine(event.argv)))}`;
    case "waiting":
      return `${style.cyan("…")} ${task}  waiting for ${printable(event.holder)}`;
    case "stale-outputs":
      return `${style.cyan("…")} ${task}  holds, but runs again: its outputs here are gone or outdated`;
    case "refused":
      return `${style.yellow("-")} ${task}  ${printable(refusalText(event.refusal))}`;
    case "not-shared":
      return `${style.yellow("!")} Other worktrees will not see this run of ${task}: ${printable(event.cause)}`;
    case "finished": {
      const { status } = event.run;
      const paint = paintFor(status, style);
      return `${paint(MARKS[status])} ${task}  ${paint(status)} ${style.dim(costOf(event.run))}`;
    }
  }
}

function costOf(run: RunRecord): string {
  const omitted = run.logOmittedBytes > 0 && `${run.logOmittedBytes} bytes left out of the log`;
  const took = formatDuration(run.durationMs ?? 0);
  // Beside "failed", a number of tests would read as the number that failed.
  const parts = run.status === "passed" ? [`in ${took}`, testsText(run)] : [`after ${took}`];
  return [...parts, run.clean && "in a clean copy", omitted].filter(Boolean).join(", ");
}

/** `followsEvents`: the reader has just seen each task's `eventLine`. */
export function renderRunSummary(report: RunReport, style: Style, followsEvents = false): string {
  const { ok, tasks } = report;
  const only = tasks.length === 1 ? tasks[0] : undefined;
  const repeatsEvents =
    followsEvents && ((ok && only?.executed) || only?.refusal?.code === "NOT_READY");
  return asLines([
    ...section(repeatsEvents ? [] : taskTable(tasks, style, false)),
    ...section(warningLines(report, style)),
    ...section(findingLines(report.findings, style)),
    ...section(report.kept.map((folder) => `The clean copy is kept in ${printable(folder)}`)),
    runVerdictLine(report, style),
  ]);
}

function warningLines({ tasks }: RunReport, style: Style): string[] {
  return tasks.flatMap(({ name, executed, run }) =>
    (executed ? (run?.warnings ?? []) : []).map(
      ({ message }) => `${style.yellow("!")} ${name}: ${printable(message)}`,
    ),
  );
}

function runVerdictLine(report: RunReport, style: Style): string {
  const verdict = verdictOfRun(report);
  if (report.tasks.length > 0) return verdictLine(report, style, verdict);
  return lastLine(style.yellow(verdict.word), verdict.summary, null, style);
}

/** A run of named tasks says PASSED. VERIFIED is only for a run that covers all demanded checks. */
export function verdictOfRun(report: RunReport): VerdictWords {
  const { ok, tasks, selection } = report;
  if (tasks.length === 0) {
    return { word: "NOTHING TO RUN", summary: verdictOf({ ...report, ok: false }).summary };
  }
  if (report.interrupted) {
    const word = selection === "named" ? "NOT PASSED" : "NOT VERIFIED";
    return { word, summary: "the run was interrupted." };
  }
  if (ok && awaitedText(report)) return verdictOf(report);
  if (selection === "named")
    return { word: ok ? "PASSED" : "NOT PASSED", summary: namedSummary(report) };
  const { word, summary } = verdictOf(report);
  const wasIdle = ok && !tasks.some(({ executed, awaited }) => executed || awaited);
  return { word, summary: summary + (wasIdle ? " Nothing was due." : notStartedText(report)) };
}

function namedSummary(report: RunReport): string {
  const { ok, tasks } = report;
  if (tasks.length === 1) return `the check ${tasks[0]?.refusal ? "did not start" : holding(ok)}.`;
  const passed = tasks.filter(({ status, refusal }) => status === "passed" && !refusal).length;
  return `${passed} of ${tasks.length} checks passed.${notStartedText(report)}`;
}

function notStartedText({ tasks }: RunReport): string {
  const refused = tasks.filter(({ refusal }) => refusal).length;
  return refused > 0 ? ` ${refused} did not start.` : "";
}
