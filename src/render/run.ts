import type { RunEvent, RunReport } from "../project/run/types.ts";
import type { RunRecord } from "../store/record.ts";
import { formatDuration } from "../support/duration.ts";
import { commandLine, count } from "../support/text.ts";
import { findingLines, lastLine, section, verdictOf } from "./status.ts";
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

/** Only a run that answers for all that is demanded may say VERIFIED. */
function runVerdictLine(report: RunReport, style: Style): string {
  const { ok, tasks, selection, next } = report;
  if (tasks.length === 0) {
    return lastLine(
      style.yellow("NOTHING TO RUN"),
      verdictOf({ ...report, ok: false }).summary,
      null,
      style,
    );
  }
  const paint = ok ? style.green : style.red;
  const refused = tasks.filter(({ refusal }) => refusal).length;
  const notStarted = refused > 0 ? ` ${refused} did not start.` : "";
  if (selection === "named") {
    const passed = tasks.filter(({ status, refusal }) => status === "passed" && !refusal).length;
    const summary = `${passed} of ${count(tasks.length, "check")} passed.${notStarted}`;
    return lastLine(paint(ok ? "PASSED" : "NOT PASSED"), summary, next, style);
  }
  const { word, summary } = verdictOf(report);
  const wasIdle = ok && !tasks.some(({ executed, awaited }) => executed || awaited);
  return lastLine(paint(word), summary + (wasIdle ? " Nothing was due." : notStarted), next, style);
}
