import type { Status } from "../store/record.ts";
import { append, largest } from "../support/lists.ts";
import { remembered } from "../support/memo.ts";
import { count, listOf } from "../support/text.ts";
import { MARKS, paintFor, type Style } from "./style.ts";
import { type Detail, detailsOf, type Row } from "./task-details.ts";
import { padded, printable, widthOf, wrapped } from "./text.ts";

/** Beyond this many tasks, those with the same details share a line, so that a screen holds them. */
const MOST_UNFOLDED = 12;
const LEAST_FOLDED = 4;
const MOST_PENDING_LINES = 6;
const WIDEST_NAME = 28;
const NARROWEST_DETAILS = 36;

interface Line {
  label: string;
  status: Status;
  details: Detail[];
}

interface TaskLine extends Line {
  name: string;
  /** This `run` has just refused it, or run it without a pass, so it is never folded away. */
  isJustAttempted: boolean;
}

export function taskTable(rows: readonly Row[], style: Style, isVerbose: boolean): string[] {
  const each = rows.map((row) => ({
    name: row.name,
    label: row.required || row.demanded ? row.name : `${row.name} (optional)`,
    status: row.status,
    details: detailsOf(row, { now: style.now, isVerbose }),
    isJustAttempted: Boolean(row.refusal) || (row.executed === true && row.status !== "passed"),
  }));
  const lines = isVerbose || rows.length <= MOST_UNFOLDED ? each : folded(each);
  const widest = (texts: string[]): number => largest(texts.map(widthOf));
  const labelWidth = Math.min(WIDEST_NAME, widest(lines.map(({ label }) => label)));
  const statusWidth = widest(lines.map(({ status }) => status));
  return lines.flatMap((line) => layOut(line, labelWidth, statusWidth, style));
}

function folded(lines: TaskLine[]): Line[] {
  const groups = new Map<string, TaskLine[]>();
  for (const line of lines.map(withFirstReasonOnly)) {
    const isPlainPass = line.status === "passed" && !line.isJustAttempted;
    const key = isPlainPass ? "passed" : JSON.stringify([line.status, line.details]);
    remembered(groups, key, () => []).push(line);
  }

  const all: Line[] = [];
  const overflow: TaskLine[] = [];
  for (const [key, group] of groups) {
    const [first] = group;
    if (!first) continue;
    const pendingLines = all.filter(({ status }) => status === "pending").length;
    if (isOnlyPending(first) && pendingLines >= MOST_PENDING_LINES) append(overflow, group);
    else if (group.length < LEAST_FOLDED) append(all, group);
    else all.push(lineFor(group, first.status, key === "passed" ? [] : first.details));
  }
  const elsewhere: Detail = { text: "for the reasons, add --verbose to status", tone: "main" };
  append(all, overflow.length > 1 ? [lineFor(overflow, "pending", [elsewhere])] : overflow);
  // What needs attention comes last, next to the verdict.
  return all.sort((a, b) => Number(b.status === "passed") - Number(a.status === "passed"));
}

/** One edit makes many tasks due, each through other prerequisites. They fold by their first reason. */
function withFirstReasonOnly(line: TaskLine): TaskLine {
  return isOnlyPending(line) ? { ...line, details: line.details.slice(0, 1) } : line;
}

function isOnlyPending({ status, isJustAttempted, details }: TaskLine): boolean {
  return (
    status === "pending" && !isJustAttempted && details.every(({ tone }) => tone !== "command")
  );
}

function lineFor(group: TaskLine[], status: Status, details: Detail[]): Line {
  const names: Detail = { text: listOf(group.map(({ name }) => name)), tone: "aside" };
  return { label: count(group.length, "check"), status, details: [...details, names] };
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
