import type { Note, NoteFields, NoteReport } from "../project/note.ts";
import { formatAge } from "../support/duration.ts";
import { count } from "../support/text.ts";
import type { Style } from "./style.ts";
import { asLines, bulleted, printable, wrapped } from "./text.ts";

export const CLAIM_LABEL = "a claim, not verified";

/** Each line stands behind a bar, so that a note cannot pose as a verdict. */
export function noteLines(
  { note, noteProblem }: NoteFields,
  style: Style,
  mostLines = Number.POSITIVE_INFINITY,
): string[] {
  if (noteProblem) return bulleted(style.yellow("!"), noteProblem, style.columns);
  if (!note) return [];
  const lines = linesOf(note, style);
  const shown = lines.length > mostLines + 1 ? lines.slice(0, mostLines) : lines;
  const more = `${count(lines.length - shown.length, "more line")}: checkpoint note`;
  return [
    `  ${style.bold("Note")} ${style.dim(`(${CLAIM_LABEL}; ${formatAge(note.writtenAt, style.now)})`)}`,
    ...shown.map((line) => `  ${style.dim("│")} ${line}`),
    ...(shown.length < lines.length ? [`  ${style.dim(more)}`] : []),
  ];
}

function linesOf({ text }: Note, style: Style): string[] {
  const lines = text.replaceAll("\t", "  ").split("\n");
  return lines.flatMap((line) => wrapped(printable(line), style.columns - 4));
}

export function renderNote(
  report: NoteReport,
  action: "shown" | "saved" | "cleared",
  style: Style,
): string {
  const subject = report.branch === null ? "this folder" : printable(report.branch);
  if (action === "saved") return `Saved the note for ${subject}.\n`;
  if (action === "cleared") return `Cleared the note for ${subject}.\n`;
  const lines = noteLines(report, style);
  if (lines.length > 0) return asLines(lines);
  return `There is no note for ${subject}. Leave one with: checkpoint note "…"\n`;
}
