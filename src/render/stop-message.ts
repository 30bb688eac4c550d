import { lacksInputs, type StatusReport } from "../status/status-report.ts";
import { commandLine, listOf, shorten } from "../support/text.ts";
import {
  boundedLine,
  fitted,
  type Place,
  placeText,
  programLines,
  taskLine,
} from "./agent-text.ts";
import type { GateState } from "./brief.ts";
import { quotedOutput } from "./log-excerpt.ts";
import { findingName } from "./status.ts";
import { verdictText } from "./verdict.ts";

export interface ShutGate extends Place {
  state: GateState;
}

export interface Reminder extends ShutGate {
  /** Nothing in the root has changed since the conversation began. */
  isUnchanged: boolean;
  /** The next stop will be let through. */
  isLast: boolean;
  /** The agent's shell has left the root, so the next command would not find it. */
  isOutside: boolean;
  log: { task: string; text: string } | undefined;
}

/** What sends an agent back, in at most `room` characters. */
export function renderReminder(reminder: Reminder, room: number): string {
  const { state, isUnchanged, isLast, log } = reminder;
  const head = [
    `checkpoint, in ${placeText(reminder)}:`,
    state.kind === "judged" ? verdictText(state.report) : "NOT VERIFIED.",
    ...(isUnchanged ? [UNCHANGED] : []),
    ...(reminder.isOutside
      ? [`You have left it. First: ${boundedLine(commandLine(["cd", reminder.root]), 400)}`]
      : []),
  ];
  const foot = [...adviceFor(state), ...programLines(reminder), isLast ? LAST_CALL : HONESTY];
  const share = (room - [...head, ...foot].join("\n").length) / 2;
  const reasons = state.kind === "judged" ? openLines(state.report) : [];
  const problem = state.kind === "broken" ? [boundedLine(state.problem, Math.max(200, share))] : [];
  const output = log ? ["", ...quotedOutput(log.task, log.text, share - 200)] : [];
  const lines = [...head, ...problem, ...fitted(reasons, share), ...output, "", ...foot];
  return shorten(lines.join("\n"), room);
}

const UNCHANGED =
  "Nothing changed in this root since the conversation began. If you made changes, they went into " +
  "another copy. If none were wanted, just say that the project is not verified.";
const HONESTY = "Do not say that the checks pass until checkpoint does.";
const LAST_CALL = "If you stop without that, tell the user that the work is NOT verified, and why.";

/** Findings come first: no run will cure them. */
function openLines({ tasks, findings }: StatusReport): string[] {
  return [
    ...findings
      .filter(({ effect }) => effect === "blocks")
      .map((finding) => boundedLine(`- ${findingName(finding)}: ${finding.message}`, 500)),
    ...tasks.filter(({ status }) => status !== "passed").map((task) => taskLine(task, 500)),
  ];
}

function adviceFor(state: GateState): string[] {
  if (state.kind === "broken") return ["Mend that. Next: checkpoint status"];
  const { tasks, findings, next } = state.report;
  const advice: string[] = [];
  if (findings.some(({ effect }) => effect === "blocks"))
    advice.push("Undo what the findings name. If the user asked for it, tell them instead.");
  const guides = tasks.flatMap(({ guide }) => guide ?? []);
  if (guides.length > 0) advice.push(boundedLine(`Guides: ${listOf(guides, 5)}`, 400));
  const lacking = tasks.filter(lacksInputs).map(({ name }) => name);
  if (lacking.length > 0)
    advice.push(
      boundedLine(`No run of ${listOf(lacking)} can pass until its inputs are there.`, 400),
    );
  if (next !== null) advice.push(`Next: ${boundedLine(next, 400)}`);
  return advice;
}

const WHY_ALLOWED = {
  unchanged: "Nothing changed in this root during the conversation.",
  limit: "The agent was sent back three times, and is now let go.",
  planning: "The agent is in plan mode, where it can run nothing.",
  subagent: "A subagent is still at work, and the agent is woken when that ends.",
  running: "Its checks are still running.",
  "not-for-agent": "The open checks are manual, or need another platform.",
  admitted: "The agent was sent back, and has said so.",
  left: "The agent has moved on to another copy or project.",
  "no-count": "The agent is let go, since the hook cannot count how often it was sent back.",
};

/** What the user reads when an agent stops at a shut gate. */
export function renderAllowedStop(gate: ShutGate, because: keyof typeof WHY_ALLOWED): string {
  const { state } = gate;
  const details =
    state.kind === "broken"
      ? [boundedLine(state.problem, 1000)]
      : [verdictText(state.report), ...fitted(openLines(state.report), 1000)];
  const opening = `checkpoint: the work in ${placeText(gate)} is NOT verified.`;
  return [`${opening} ${WHY_ALLOWED[because]}`, ...details].join("\n");
}

export function renderAwaited(place: Place, awaited: string): string {
  return `checkpoint: the checks in ${placeText(place)} hold on this machine; ${boundedLine(awaited, 1000)}.`;
}

export function renderUnjudged(cause: string): string {
  return `checkpoint: the work is NOT verified, as the hook could not judge it: ${boundedLine(cause, 1000)}`;
}

/** For an open gate that could not be compared with how the conversation began. */
export function renderStartUnknown(place: Place, hasCommit: boolean): string {
  const instead = hasCommit ? "was compared with HEAD instead" : "may have been weakened since";
  return `checkpoint: the checks in ${placeText(place)} hold, but the start of this conversation is not on record, so the registry ${instead}.`;
}
