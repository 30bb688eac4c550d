import type { Status } from "../store/record.ts";
import { count, listOf } from "../support/text.ts";
import { MARKS, paintFor, type Style } from "./style.ts";
import { type Detail, detailsOf, type Row } from "./task-details.ts";
import { padded, printable, widthOf, wrapped } from "./text.ts";

/** Beyond this many tasks, those with the same story share a line, so that a screen holds them. */
const MOST_UNFOLDED = 12;
const LEAST_FOLDED = 4;
const WIDEST_NAME = 28;
const NARROWEST_DETAILS = 36;

interface Line {
  label: string;
  status: Status;
  details: Detail[];
}

export function taskTable(rows: readonly Row[], style: Style, isVerbose: boolean): string[] {
  const each = rows.map((row) => ({
    name: row.name,
    label: row.required || row.demanded ? row.name : `${row.name} (optional)`,
    status: row.status,
    details: detailsOf(row, { now: style.now, isVerbose }),
    isNews: Boolean(row.refusal),
  }));
  const lines = isVerbose || rows.length <= MOST_UNFOLDED ? each : folded(each);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(widthOf));
  const labelWidth = Math.min(WIDEST_NAME, widest(lines.map(({ label }) => label)));
  const statusWidth = widest(lines.map(({ status }) => status));
  return lines.flatMap((line) => layOut(line, labelWidth, statusWidth, style));
}

function folded(lines: (Line & { name: string; isNews: boolean })[]): Line[] {
  const groups = new Map<string, typeof lines>();
  for (const line of lines) {
    const isPlainPass = line.status === "passed" && !line.isNews;
    const story = isPlainPass ? "passed" : JSON.stringify([line.status, line.details]);
    groups.set(story, [...(groups.get(story) ?? []), line]);
  }
  const all = [...groups].flatMap(([story, group]): Line[] => {
    const [first] = group;
    if (!first || group.length < LEAST_FOLDED) return group;
    const names: Detail = { text: listOf(group.map(({ name }) => name)), tone: "aside" };
    const details = story === "passed" ? [names] : [...first.details, names];
    return [{ label: count(group.length, "check"), status: first.status, details }];
  });
  // What needs attention comes last, next to the verdict.
  return all.sort((a, b) => Number(b.status === "passed") - Number(a.status === "passed"));
}

function layOut(
  { label, status, details }: Line,
  labelWidth: number,
  statusWidth: number,
  style: Style,
): string[] {
  const paint = paintFor(status, style);
  const head = `  ${paint(MARKS[status])} ${padded(label, labelWidth)}  ${paint(padded(status, statusWidth))}  `;
  const headWidth = labelWidth + statusWidth + 8;
  const fitsBeside = style.columns - headWidth >= NARROWEST_DETAILS && widthOf(label) <= labelWidth;
  const indent = fitsBeside || style.columns === Number.POSITIVE_INFINITY ? headWidth : 6;

  const tones = { main: (text: string) => text, aside: style.dim, command: style.cyan };
  const texts = details.flatMap(({ text, tone }) => {
    const safe = printable(text).trimEnd();
    // A command stays on one line, to be copied whole.
    return (tone === "command" ? [safe] : wrapped(safe, style.columns - indent)).map(tones[tone]);
  });
  const beside = indent === headWidth ? texts.shift() : "";
  return [head + (beside ?? ""), ...texts.map((text) => " ".repeat(indent) + text)];
}
