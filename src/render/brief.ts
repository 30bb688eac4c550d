import type { StatusReport, TaskStatus } from "../status/status-report.ts";
import { commandLine, listOf, shorten } from "../support/text.ts";
import { CLAIM_LABEL } from "./note.ts";
import { verdictText } from "./status.ts";
import { printable } from "./text.ts";

/** Which copy an agent is told about. */
export interface Place {
  root: string;
  branch: string | null;
  /** How to start this program, where `checkpoint` would not. */
  program: string[] | undefined;
}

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
    const problem = `NOT VERIFIED, and nothing can be until this is mended: ${line(state.problem, 1000)}`;
    return shorten([opening, problem, ...programLines(brief)].join("\n"), room);
  }

  const { report } = state;
  const passed = report.tasks.filter(({ status }) => status === "passed").map(({ name }) => name);
  const head = [
    opening,
    verdictText(report),
    ...(report.next === null ? [] : [`Next: ${line(report.next, 160)}`]),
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

export function placeText({ root, branch }: Pick<Place, "root" | "branch">): string {
  return line(root, 200) + (branch === null ? "" : ` (branch ${line(branch, 60)})`);
}

/** Left to guess, an agent would have npx download another package of that name. */
export function programLines({ program }: Place): string[] {
  if (program === undefined) return [];
  return [`checkpoint is not on PATH; in its place type: ${line(commandLine(program), 200)}`];
}

export function taskLine(
  { name, status, demanded, reasons, run }: TaskStatus,
  most: number,
): string {
  const why = reasons.map(({ message }) => message).join("; ");
  const summary = line(
    `- ${name}: ${status}${demanded ? "" : " (optional)"}${why && `, ${why}`}`,
    most,
  );
  const errors = status === "failed" ? run?.errorLines?.join(" | ") : undefined;
  // Behind a bar, as a log is quoted, so that what a check prints cannot pose as our own words.
  return errors ? `${summary}\n  | ${line(errors, most)}` : summary;
}

/** As many lines as fit, and the number of those that do not. */
export function fitted(lines: string[], room: number): string[] {
  const more = (left: number): string => `- and ${left} more: checkpoint status`;
  let used = more(lines.length).length + 1;
  const cut = lines.findIndex(({ length }) => {
    used += length + 1;
    return used > room;
  });
  return cut < 0 ? lines : [...lines.slice(0, cut), more(lines.length - cut)];
}

/** Outside text on one line of bounded length, so that it cannot pose as a line of ours. */
export function line(text: string, most: number): string {
  return shorten(printable(text.slice(0, most + 1)), most);
}

function listLine(label: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, 12).map((item) => line(item, 80));
  const lists = shown.map((_, index) => listOf(shown, index + 1, items.length));
  return [`${label}: ${lists.findLast(({ length }) => length <= 160)}`];
}

function noteLines({ note, noteProblem }: StatusReport): string[] {
  if (noteProblem) return [line(noteProblem, 200)];
  if (!note) return [];
  const whole = printable(note.text.replace(/\s+/g, " "));
  const rest = whole.length > 300 ? " (in full: checkpoint note)" : "";
  return [`Note (${CLAIM_LABEL}): ${shorten(whole, 300)}${rest}`];
}
