import type { Narrowable } from "../status/narrowable.ts";
import type { StatusReport } from "../status/status-report.ts";
import type { Finding } from "../verdict/findings.ts";
import { noteLines } from "./note.ts";
import type { Style } from "./style.ts";
import { taskTable } from "./task-table.ts";
import { asLines, bulleted, printable, withHomeAsTilde } from "./text.ts";
import { verdictLine } from "./verdict.ts";

const MOST_NOTE_LINES = 8;

/** What `verify` adds: its own title, remarks below the tasks and footnotes to the findings. */
interface Additions {
  title?: string;
  remarks?: string[];
  footnotes?: string[];
}

export function renderStatus(
  report: StatusReport & Narrowable,
  style: Style,
  isVerbose: boolean,
  { title = heading(report, style), remarks = [], footnotes = [] }: Additions = {},
): string {
  return asLines([
    title,
    "",
    ...section(noteLines(report, style, isVerbose ? undefined : MOST_NOTE_LINES)),
    ...section(taskTable(report.tasks, style, isVerbose)),
    ...section(remarks),
    ...section(narrowingLines(report, style)),
    ...section([...findingLines(report.findings, style), ...footnotes]),
    verdictLine(report, style),
  ]);
}

function narrowingLines({ narrowable = [] }: Narrowable, style: Style): string[] {
  if (narrowable.length === 0) return [];
  const command = `checkpoint audit ${narrowable.length === 1 ? narrowable[0] : "--all"} --apply`;
  return [
    style.dim("Only prose, pictures or settings have changed. To leave out what is never read:"),
    `  ${style.cyan(command)}`,
  ];
}

/** Names the folder and branch, since a project can have several checkouts. */
export function heading(
  { root, branch }: { root: string; branch: string | null },
  style: Style,
): string {
  const where = printable(withHomeAsTilde(root));
  return `${style.bold("checkpoint")}  ${where}${branch === null ? "" : style.dim(`  (${printable(branch)})`)}`;
}

export function section(lines: string[]): string[] {
  return lines.length > 0 ? [...lines, ""] : [];
}

export function findingLines(findings: readonly Finding[], style: Style): string[] {
  const marks = { blocks: style.red("✗"), warns: style.yellow("!"), waived: style.dim("-") };
  return findings.flatMap((finding) => {
    const { message, effect } = finding;
    const waived = effect === "waived" ? " [waived]" : "";
    return bulleted(marks[effect], `${findingName(finding)}${waived}: ${message}`, style.columns);
  });
}

export function findingName({ code, task }: Finding): string {
  return task ? `${code} (${task})` : code;
}
