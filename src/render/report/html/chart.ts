import type { PastRun } from "../../../report/types.ts";
import { formatDuration } from "../../../support/duration.ts";
import { largest, smallest } from "../../../support/lists.ts";
import { count } from "../../../support/text.ts";
import { shortId } from "../../task-details.ts";
import { markup as html, type Markup } from "../markup.ts";
import { formatTime } from "../wording.ts";
import { code, icon, table, time } from "./parts.ts";

const WIDTH = 180;
const TALLEST = 26;
const SHORTEST = 2;
const WIDEST_SLOT = 12;
const GAP = 2;
const MARK_CENTRE = TALLEST + 6;

/** A bar for each run, as tall as it was long, with the newest on the right. */
export function historyChart(runs: readonly PastRun[]): Markup | false {
  if (runs.length === 0) return false;
  const longest = largest(
    runs.map(({ durationMs }) => durationMs ?? 0),
    1,
  );
  const slot = Math.min(WIDEST_SLOT, Math.floor(WIDTH / runs.length));
  const bars = runs.map((run, index) => {
    const left = WIDTH - (runs.length - index) * slot + GAP;
    const width = slot - GAP;
    const height = Math.max(SHORTEST, Math.round((TALLEST * (run.durationMs ?? 0)) / longest));
    const title = [formatTime(run.startedAt), run.status, durationOf(run)].filter(Boolean);
    return html`<g class="${run.status}"><title>${title.join(", ")}</title><rect x="${left}" y="${TALLEST - height}" width="${width}" height="${height}" rx="1"/>${markUnder(run, left + width / 2)}</g>`;
  });
  return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${MARK_CENTRE + 4}" role="img" aria-label="${describeHistory(runs)}"><path class="axis" d="M0 ${TALLEST + 0.5}H${WIDTH}"/>${bars}</svg>`;
}

/** A cross under a failure and a ring under any other run that did not pass, for colour-blind readers. */
function markUnder({ status }: PastRun, centre: number): Markup | false {
  if (status === "passed") return false;
  if (status === "failed") return html`<path d="M${centre - 2} ${MARK_CENTRE - 2}l4 4m0-4l-4 4"/>`;
  return html`<circle cx="${centre}" cy="${MARK_CENTRE}" r="1.8"/>`;
}

export function describeHistory(runs: readonly PastRun[]): string {
  const passes = runs.filter(({ status }) => status === "passed").length;
  const tally = `${passes} of ${count(runs.length, "run")} passed`;
  const durations = runs.flatMap(({ durationMs }) => durationMs ?? []);
  if (durations.length === 0) return tally;
  const [shortest, longest] = [smallest(durations), largest(durations)].map(formatDuration);
  return `${tally}, ${shortest === longest ? `in ${longest}` : `in ${shortest} to ${longest}`}`;
}

/** The chart's figures, newest first. */
export function historyTable(runs: readonly PastRun[], shownId: string | undefined): Markup {
  const rows = runs.toReversed().map((run) => {
    const remarks = [run.runId === shownId && "shown above", run.imported && "imported"];
    return [
      time(run.startedAt),
      html`<span class="outcome">${icon(run.status)} ${run.status}</span>`,
      durationOf(run),
      html`${code(shortId(run.runId))} <span class="muted">${remarks.filter(Boolean).join(", ")}</span>`,
    ];
  });
  return table(["Started", "Result", "Took", "Run"], rows);
}

function durationOf({ durationMs }: PastRun): string {
  return durationMs === null ? "" : formatDuration(durationMs);
}
