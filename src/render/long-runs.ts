import type { CancelReport } from "../run/cancel.ts";
import type { DetachReport } from "../run/detach/start.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import { renderRunSummary, verdictOfRun } from "./run.ts";
import { heading, section } from "./status.ts";
import type { Style } from "./style.ts";
import { taskTable } from "./task-table.ts";
import { asLines, bulleted } from "./text.ts";
import { lastLine, type VerdictWords } from "./verdict.ts";

export function renderDetached(report: DetachReport, style: Style): string {
  const top = [heading(report, style), ""];
  if (!report.detached) return asLines(top) + renderRunSummary(report, style);
  const { word, summary } = verdictOfDetached(report);
  return asLines([
    ...top,
    ...section(taskTable(report.tasks, style, false)),
    lastLine(style.cyan(word), summary, report.next, style),
  ]);
}

export function verdictOfDetached(report: DetachReport): VerdictWords {
  if (!report.detached) return verdictOfRun(report);
  const summary = `process ${report.detached.pid} goes on in the background, with no verdict yet.`;
  return { word: "STARTED", summary };
}

export function renderCancelled(report: CancelReport, style: Style): string {
  const problems = report.runners.flatMap(({ tasks, problem }) =>
    problem === null ? [] : bulleted(style.red("✗"), `${listOf(tasks)}: ${problem}`, style.columns),
  );
  const { word, summary } = verdictOfCancel(report);
  const paint = report.ok ? style.yellow : style.red;
  return asLines([...section(problems), lastLine(paint(word), summary, null, style)]);
}

export function verdictOfCancel({ ok, runners }: CancelReport): VerdictWords {
  if (runners.length === 0)
    return { word: "NOTHING TO CANCEL", summary: "no such run is going on." };
  const told = runners.filter(({ problem }) => ok || problem !== null);
  const tasks = listOf(withoutRepeats(told.flatMap((runner) => runner.tasks)));
  const run = tasks === "" ? "the run" : `the run of ${tasks}`;
  return ok
    ? { word: "CANCELLED", summary: `${run} has ended.` }
    : { word: "NOT CANCELLED", summary: `${run} may still be going on.` };
}
