import type { StatusReport } from "../status/status-report.ts";
import { listOf, shorten } from "../support/text.ts";
import {
  boundedLine,
  fitted,
  type Place,
  placeText,
  programLines,
  taskLine,
} from "./agent-text.ts";
import { CLAIM_LABEL } from "./note.ts";
import { printable } from "./text.ts";
import { verdictText } from "./verdict.ts";

const MOST_LISTED = 12;
const LONGEST_LIST = 160;
const LONGEST_NOTE = 300;

export type GateState =
  | { kind: "judged"; report: StatusReport }
  /** The registry, the state or the hook's own arguments are at fault. */
  | { kind: "broken"; problem: string };

export interface Brief extends Place {
  state: GateState;
  /** The paths of the enabled guides. */
  guides: string[];
  scope: string[];
}

/** Statements of fact, in at most `room` characters. The list of open checks gives way first. */
export function renderBrief(brief: Brief, room: number): string {
  const { state, guides, scope } = brief;
  const opening = `checkpoint keeps the record of the checks in ${placeText(brief)}.`;
  if (state.kind === "broken") {
    const problem = `NOT VERIFIED, and nothing can be until this is mended: ${boundedLine(state.problem, 1000)}`;
    return shorten([opening, problem, ...programLines(brief)].join("\n"), room);
  }

  const { report } = state;
  const passed = report.tasks.filter(({ status }) => status === "passed").map(({ name }) => name);
  const head = [
    opening,
    verdictText(report),
    ...(report.next === null ? [] : [`Next: ${boundedLine(report.next, 160)}`]),
    ...programLines(brief),
    ...listLine("Holding", passed),
  ];
  const foot = [
    ...listLine("Guides", guides),
    ...listLine("Changes must stay within", scope),
    ...noteLines(report),
    "A result counts only if `checkpoint run` recorded it here, after the last edit.",
  ];
  const open = report.tasks
    .filter(({ status }) => status !== "passed")
    .sort((a, b) => Number(b.demanded) - Number(a.demanded))
    .map((task) => taskLine(task, 200));
  const left = room - [...head, ...foot].join("\n").length;
  return shorten([...head, ...fitted(open, left), ...foot].join("\n"), room);
}

/** Names as many items as fit on the line, and counts the others. */
function listLine(label: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, MOST_LISTED).map((item) => boundedLine(item, 80));
  const shortestFirst = shown.map((_, index) => listOf(shown, index + 1, items.length));
  return [`${label}: ${shortestFirst.findLast(({ length }) => length <= LONGEST_LIST)}`];
}

function noteLines({ note, noteProblem }: StatusReport): string[] {
  if (noteProblem) return [boundedLine(noteProblem, 200)];
  if (!note) return [];
  const whole = printable(note.text.replace(/\s+/g, " "));
  const rest = whole.length > LONGEST_NOTE ? " (in full: checkpoint note)" : "";
  return [`Note (${CLAIM_LABEL}): ${shorten(whole, LONGEST_NOTE)}${rest}`];
}
