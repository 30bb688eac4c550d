import type { RunEvent, RunReport } from "../project/run/types.ts";
import type { RunRecord } from "../store/record.ts";
import { formatDuration } from "../support/duration.ts";
import { commandLine, count } from "../support/text.ts";
import { findingLines, lastLine, section, type VerdictWords, verdictOf } from "./status.ts";
import { MARKS, paintFor, type Style } from "./style.ts";
import { refusalText, testsText } from "./task-details.ts";
import { taskTable } from "./task-table.ts";
import { asLines, printable } from "./text.ts";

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
    case "refused":
      return `${style.yellow("-")} ${task}  ${printable(refusalText(event.refusal))}`;
    case "finished": {
      const paint = paintFor(event.run.status, style);
      return `${paint(MARKS[event.run.status])} ${task}  ${paint(event.run.status)} ${style.dim(costOf(event.run))}`;
    }
  }
}

function costOf(run: RunRecord): string {
  const omitted = run.logOmittedBytes > 0 && `${run.logOmittedBytes} bytes left out of the log`;
  return [`in ${formatDuration(run.durationMs ?? 0)}`, testsText(run), omitted]
    .filter(Boolean)
    .join(", ");
}

export function renderRunSummary(report: RunReport, style: Style): string {
  return asLines([
    ...section(taskTable(report.tasks, style, false)),
    ...section(findingLines(report.findings, style)),
    runVerdictLine(report, style),
  ]);
}

function runVerdictLine(report: RunReport, style: Style): string {
  const { word, summary } = verdictOfRun(report);
  if (report.tasks.length === 0) return lastLine(style.yellow(word), summary, null, style);
  return lastLine(report.ok ? style.green(word) : style.red(word), summary, report.next, style);
}

/** Only a run that answers for all that is demanded may say VERIFIED. */
export function verdictOfRun(report: RunReport): VerdictWords {
  const { ok, tasks, selection } = report;
  if (tasks.length === 0) {
    return { word: "NOTHING TO RUN", summary: verdictOf({ ...report, ok: false }).summary };
  }
  const refused = tasks.filter(({ refusal }) => refusal).length;
  const notStarted = refused > 0 ? ` ${refused} did not start.` : "";
  if (selection === "named") {
    const passed = tasks.filter(({ status, refusal }) => status === "passed" && !refusal).length;
    const summary = `${passed} of ${count(tasks.length, "check")} passed.${notStarted}`;
    return { word: ok ? "PASSED" : "NOT PASSED", summary };
  }
  const { word, summary } = verdictOf(report);
  const wasIdle = ok && !tasks.some(({ executed, awaited }) => executed || awaited);
  return { word, summary: summary + (wasIdle ? " Nothing was due." : notStarted) };
}
