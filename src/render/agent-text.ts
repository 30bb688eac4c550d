import type { TaskStatus } from "../status/status-report.ts";
import { commandLine, shorten } from "../support/text.ts";
import { printable } from "./text.ts";

// What the brief at an agent's start shares with the messages at its stop.

/** Which copy an agent is told about. */
export interface Place {
  root: string;
  branch: string | null;
  /** How to start this program, where `checkpoint` would not. */
  program: string[] | undefined;
}

export function placeText({ root, branch }: Pick<Place, "root" | "branch">): string {
  return boundedLine(root, 200) + (branch === null ? "" : ` (branch ${boundedLine(branch, 60)})`);
}

/** Left to guess, an agent would have npx download another package of that name. */
export function programLines({ program }: Place): string[] {
  if (program === undefined) return [];
  return [
    `checkpoint is not on PATH; in its place type: ${boundedLine(commandLine(program), 200)}`,
  ];
}

export function taskLine(
  { name, status, demanded, reasons, run }: TaskStatus,
  most: number,
): string {
  const why = reasons.map(({ message }) => message).join("; ");
  const summary = boundedLine(
    `- ${name}: ${status}${demanded ? "" : " (optional)"}${why && `, ${why}`}`,
    most,
  );
  const errors = status === "failed" ? run?.errorLines?.join(" | ") : undefined;
  // Behind a bar, as a log is quoted, so that what a check prints cannot pose as our own words.
  return errors ? `${summary}\n  | ${boundedLine(errors, most)}` : summary;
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
export function boundedLine(text: string, most: number): string {
  return shorten(printable(text.slice(0, most + 1)), most);
}
