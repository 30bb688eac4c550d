import type { AuditAllReport, AuditReport, OtherReads, UndeclaredRead } from "../audit/types.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { largest } from "../support/lists.ts";
import { count, listOf } from "../support/text.ts";
import { editLines, editVerdict, keyLines } from "./audit-edit.ts";
import { section } from "./status.ts";
import type { Style } from "./style.ts";
import { refusalText } from "./task-details.ts";
import { asLines, printable, wrapped } from "./text.ts";
import { lastLine } from "./verdict.ts";

const MOST_FILES = 40;

export function renderAudit(report: AuditReport, style: Style): string {
  const lines = [...details(report, style), ...section(gateLines([report], style))];
  return asLines([...lines, verdictLine(report, style)]);
}

export function renderAuditAll({ ok, audits, skipped }: AuditAllReport, style: Style): string {
  const edited = audits.filter(({ edit }) => edit?.applied).length;
  const summary = [
    `${audits.filter((report) => report.ok).length} of ${count(audits.length, "audit")} succeeded.`,
    ...(edited > 0 ? [`${count(edited, "task was", "tasks were")} edited.`] : []),
    ...(skipped.length > 0 ? [`Not audited: ${listOf(skipped, 10)}.`] : []),
  ].join(" ");
  return asLines([
    ...audits.flatMap((report) => [
      style.bold(`── ${report.task}`),
      ...details(report, style),
      ...section([verdictLine(report, style)]),
    ]),
    ...section(gateLines(audits, style)),
    lastLine(ok ? style.green("AUDITED") : style.red("NOT ALL AUDITED"), summary, null, style),
  ]);
}

function details(report: AuditReport, style: Style): string[] {
  const { task, edit, daemons } = report;
  const undeclared = section(undeclaredLines(report, style));
  // With an edit, what needs no entry would only bury it.
  if (edit) return [...undeclared, ...editLines(task, edit, style)];
  const ofDaemons = `Reads by a daemon may be missing: ${printable(listOf(daemons))}.`;
  return [
    ...undeclared,
    ...section(entryLines(report, style)),
    ...section(summaryLines(report, style)),
    ...section(daemons.length > 0 ? wrapped(ofDaemons, style.columns) : []),
  ];
}

function gateLines(reports: AuditReport[], style: Style): string[] {
  if (!reports.some(({ edit }) => edit?.applied && edit.leftOut.length > 0)) return [];
  const text =
    "For review, verify --base reports this narrowing as weakened until it is merged. --allow weakened accepts it.";
  return wrapped(text, style.columns).map((line) => style.dim(line));
}

function undeclaredLines({ undeclared }: AuditReport, style: Style): string[] {
  if (undeclared.length === 0) return [];
  // A file that no entry covers appears nowhere else, so it comes first.
  const shown = undeclared.toSorted((a, b) => Number(!b.fix) - Number(!a.fix)).slice(0, MOST_FILES);
  const others = undeclared.length - shown.length;
  return [
    style.bold("Read, but not among its inputs:"),
    ...shown.map((read) => `  ${printable(read.path)}  ${style.dim(remarkOn(read))}`),
    ...(others > 0 ? [style.dim(`  and ${others} more, which --json lists`)] : []),
  ];
}

function remarkOn({ ignored, fix }: UndeclaredRead): string {
  if (!fix) return "no entry can cover it";
  if (fix.key === "needs") return `an output of ${fix.entry}`;
  if (fix.key === "outputs") return "ignored by git, and changed by the check";
  return ignored ? "ignored by git" : "";
}

function entryLines({ task, add, undeclared }: AuditReport, style: Style): string[] {
  const keys = keyLines(add, style);
  if (keys.length === 0) return [];
  const mayBeBuilt = undeclared.some(({ ignored, fix }) => ignored && fix?.key === "optionalFiles");
  return [
    style.bold(`Add these entries to ${task} in ${REGISTRY_PATH}:`),
    ...keys,
    ...(mayBeBuilt
      ? aside('What the check builds for itself belongs in "outputs" instead.', style)
      : []),
  ];
}

function summaryLines({ otherReads }: AuditReport, style: Style): string[] {
  if (otherReads.length === 0) return [];
  const amounts = otherReads.map((group) => count(group.count, "file"));
  const width = largest(amounts.map(({ length }) => length));
  const mayHideSources = otherReads.some(
    ({ kind, name }) => kind === "outputs" || (kind === "cache" && name !== "**/__pycache__"),
  );
  const warning =
    "A tool that reuses earlier results may not open their sources. Audit after a clean.";
  return [
    style.bold("Also read, and needing no entry:"),
    ...otherReads.map(
      (group, at) => `  ${amounts[at]?.padStart(width)} ${printable(describe(group))}`,
    ),
    ...(mayHideSources ? aside(warning, style) : []),
  ];
}

function describe({ kind, name }: OtherReads): string {
  switch (kind) {
    case "made":
      return "that this run made";
    case "outputs":
      return "among its own outputs, from before this run";
    case "prerequisite-outputs":
      return `among the outputs of ${name}`;
    case "dependencies":
      return `in the dependency folder ${name}`;
    case "cache":
      return `in the cache ${name}`;
    case "git":
      return "in .git";
    case "checkpoint":
      return "among the registry, guides, records and test reports";
  }
}

function aside(text: string, style: Style): string[] {
  return wrapped(text, style.columns - 2).map((line) => `  ${style.dim(line)}`);
}

function verdictLine(report: AuditReport, style: Style): string {
  const { task, refusal, reasons, undeclared, declaredCount, next } = report;
  if (refusal) {
    const cause = refusal.code === "NOT_READY" ? refusalText(refusal) : refusal.message;
    return lastLine(style.red("NOT AUDITED"), `${printable(cause)}.`, next, style);
  }
  const found = `${task} read ${count(undeclared.length, "file")} that its inputs do not cover.`;
  if (reasons.length > 0) {
    const causes = printable(listOf(reasons.map(({ message }) => message)));
    const soFar = undeclared.length > 0 ? ` So far, ${found}` : "";
    const unapplied = report.edit ? " Nothing was applied." : "";
    const summary = `${task} did not pass (${causes}), so it may usually read more.${soFar}${unapplied}`;
    return lastLine(style.red("INCONCLUSIVE"), summary, next, style);
  }
  const ofEdit = report.edit && editVerdict(report, report.edit, style);
  if (ofEdit) return ofEdit;
  if (undeclared.length > 0) return lastLine(style.red("UNDECLARED READS"), found, next, style);
  const summary = `${task} read ${declaredCount} of its inputs, and nothing undeclared.`;
  return lastLine(style.green("COVERED"), summary, next, style);
}
