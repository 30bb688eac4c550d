import type { HandoffTask } from "../../../report/types.ts";
import type { Reason, RunRecord } from "../../../store/record.ts";
import { formatDuration } from "../../../support/duration.ts";
import { commandLine } from "../../../support/text.ts";
import { partsText } from "../../environment.ts";
import { type Content, markup as html, lines, type Markup } from "../markup.ts";
import {
  changesOf,
  endingOf,
  logCaveatOf,
  logMayExplain,
  runSummaryOf,
  testCountsOf,
  whyOpen,
} from "../wording.ts";
import { describeHistory, historyChart, historyTable } from "./chart.ts";
import { code, facts, fold, icon, pathList, textBox, time } from "./parts.ts";

const MOST_CHANGES = 200;
const MOST_UNFOLDED_CHANGES = 8;

/** One line that sums up the task, and unfolds into its run, log and history. */
export function checkCard(task: HandoffTask, isOpen: boolean): Markup {
  const { name, status, demanded, outdated, history } = task;
  const gist = status === "passed" ? runSummaryOf(task) : whyOpen(task);
  const optional = !demanded && html` <span class="pill">optional</span>`;
  const pills = html`<span class="pill ${status}">${status}</span>${optional}`;
  const title = html`<span class="name">${name}</span> ${pills} <span class="gist">${gist}</span>`;
  return html`
<details class="check${outdated && " outdated"}"${isOpen && html` open`}>
<summary>${icon(status)}<span class="title">${title}</span>${historyChart(history)}</summary>
<div class="details">${cardBody(task)}</div>
</details>`;
}

function cardBody(task: HandoffTask): Content {
  const { description, reasons, run, outdated, argv } = task;
  return [
    description !== null && html`<p class="muted">${description}</p>`,
    reasons.map(reasonDetails),
    run && !outdated && failingTests(run),
    outdated &&
      html`<p class="muted">The run below is outdated: it says nothing of the work as it is now.</p>`,
    logFold(task),
    run ? runFacts(run) : facts({ Command: code(commandLine(argv)) }),
    guideFold(task),
    historyFold(task),
  ];
}

/** What the reason's message, in the card's first line, has no room for. */
function reasonDetails(reason: Reason): Markup {
  const changes = changesOf(reason);
  const files =
    changes.length > 0 &&
    fold(
      html`Files <span class="aside">${changes.length} (~ changed, + added, - removed)</span>`,
      pathList(changes, MOST_CHANGES),
      changes.length <= MOST_UNFOLDED_CHANGES,
    );
  return html`${files}${reason.hint && html`<p>${reason.hint}</p>`}`;
}

function failingTests({ failures, errorLines }: RunRecord): Markup | false {
  const items = failures.map(({ name, message, rerun }) => {
    const why = message && html`<span>${lines(message)}</span>`;
    const advice = rerun && html`<p>Rerun it with ${code(rerun)}</p>`;
    return html`<li><strong>${name}</strong>${why}${advice}</li>`;
  });
  if (errorLines) items.push(html`<li><span>${lines(errorLines.join("\n"))}</span></li>`);
  return items.length > 0 && html`<ul class="failures" aria-label="Failures">${items}</ul>`;
}

function runFacts(run: RunRecord): Markup {
  const took = run.durationMs === null ? "" : ` after ${formatDuration(run.durationMs)}`;
  return facts({
    Command: code(commandLine(run.argv)),
    Folder: run.cwd !== "." && code(run.cwd),
    Ending: endingOf(run) + took,
    Tests: testCountsOf(run),
    Started: time(run.startedAt),
    Finished: run.checkedAt !== null && time(run.checkedAt),
    Platform: run.platform,
    ...(run.environment && { "Ran on": partsText(run.environment.parts) }),
    "Log SHA-256": run.logHash !== null && code(run.logHash),
  });
}

function logFold({ name, run, log, outdated }: HandoffTask): Markup | false {
  if (!run || !log) return false;
  const caveat = logCaveatOf(log);
  const isEmpty = log.text.trim() === "";
  const body = [
    (caveat || isEmpty) && html`<p class="muted">${caveat ?? "It printed nothing."}</p>`,
    !isEmpty && textBox(`Log of ${name}`, log.text, "end"),
  ];
  const title = log.truncated ? "End of the log" : "Log";
  const summary = html`${title} <span class="aside">${log.path}</span>`;
  return fold(summary, body, logMayExplain(run) && !outdated);
}

function guideFold({ name, guide, guideText }: HandoffTask): Markup | false {
  if (!guideText) return false;
  const summary = html`Guide <span class="aside">${guide}</span>`;
  return fold(summary, textBox(`Guide of ${name}`, guideText, "start"));
}

function historyFold({ history, run }: HandoffTask): Markup | false {
  if (history.length === 0) return false;
  const summary = html`History <span class="aside">${describeHistory(history)}</span>`;
  return fold(summary, historyTable(history, run?.runId));
}
