import type { HistoryEntry } from "../history/history.ts";
import { formatAge, formatDuration } from "../support/duration.ts";
import { shorten } from "../support/text.ts";
import { MARKS, paintFor, type Style } from "./style.ts";
import { shortId, testsText } from "./task-details.ts";
import { aligned, asLines, clipped, printable, widthOf } from "./text.ts";

export function renderHistory(
  entries: readonly HistoryEntry[],
  total: number,
  style: Style,
): string {
  if (total === 0) return "Nothing has run yet. Start with: checkpoint run\n";
  const rows = aligned(entries.map((entry) => cellsOf(entry, style.now).map(printable)));
  const lines = entries.map((entry, index) => {
    const [id = "", task = "", outcome = "", age = "", took = ""] = rows[index] ?? [];
    const paint = entry.status === null ? style.dim : paintFor(entry.status, style);
    const room = style.columns - widthOf([id, task, outcome, age, took].join("  ")) - 2;
    const detail = clipped(printable(detailOf(entry)), Math.max(room, 20));
    return [style.dim(id), task, paint(outcome), style.dim(age), style.dim(took), detail].join(
      "  ",
    );
  });
  const more =
    total > entries.length ? [`${total - entries.length} older: add --limit ${total}`] : [];
  return asLines([...lines, ...more]);
}

function cellsOf({ runId, task, status, at, run }: HistoryEntry, now: number): string[] {
  return [
    shortId(runId ?? ""),
    shorten(task, 40),
    status === null ? "- refused" : `${MARKS[status]} ${status}`,
    formatAge(at, now),
    typeof run?.durationMs === "number" ? formatDuration(run.durationMs) : "",
  ];
}

function detailOf({ allowed, reasons, imported, run }: HistoryEntry): string {
  const why = reasons.map(({ code, message }) => (allowed ? message : `${code}: ${message}`));
  const tests = run && reasons.length === 0 && testsText(run);
  return [...why, tests, imported && `imported from ${run?.platform ?? "elsewhere"}`]
    .filter(Boolean)
    .join("; ");
}
