import type { BaseComparison } from "../gate/compare.ts";
import type { Judged, VerifyReport } from "../gate/verify.ts";
import { count, listOf } from "../support/text.ts";
import type { Finding } from "../verdict/findings.ts";
import { baselineLines } from "./baseline.ts";
import { noCheckText } from "./report/wording.ts";
import { heading, renderStatus } from "./status.ts";
import type { Style } from "./style.ts";
import { aligned, printable, withHomeAsTilde } from "./text.ts";

const SIGNS = { added: "+", modified: "~", removed: "-" };

export function renderVerify(
  report: VerifyReport,
  style: Style,
  isVerbose: boolean,
  footnotes: string[] = [],
): string {
  const { judged, base, signers } = report;
  const remarks = [
    ...(base ? baseLines(base, isVerbose) : []),
    ...(signers === null
      ? []
      : [`only passes signed by a key in ${withHomeAsTilde(signers)} count`]),
  ];
  const aside = (line: string): string => style.dim(`  ${printable(line)}`);
  // The note is an unverified claim, so the gate does not show it.
  return renderStatus({ ...report, note: null }, style, isVerbose, {
    title: `${heading(report, style)}  ${printable(nameOf(judged))}`,
    remarks: remarks.map(aside),
    footnotes: [...waiverHint(report.findings), ...footnotes].map(aside),
  });
}

function waiverHint(findings: readonly Finding[]): string[] {
  const first = findings.find(({ effect }) => effect === "blocks");
  if (!first) return [];
  const waiver = first.task === null ? first.code : `${first.code}:${first.task}`;
  return [`A reviewer who accepts a finding can waive it, as in --allow ${waiver}`];
}

function nameOf(judged: Judged): string {
  if (judged.kind !== "commit") return judged.kind === "index" ? "staged files" : "";
  const { rev, commit } = judged;
  return `commit ${commit.slice(0, 7)}${commit.startsWith(rev) ? "" : ` (${rev})`}`;
}

function baseLines(base: BaseComparison, isVerbose: boolean): string[] {
  const { ref, mergeBase, changedFiles } = base;
  const rows = (isVerbose ? changedFiles : []).map((file) => [
    `  ${SIGNS[file.change]} ${printable(file.path)}`,
    listOf(file.coveredBy, 6) || noCheckText(file),
  ]);
  return [
    `${count(changedFiles.length, "file")} changed since ${ref} (merge base ${mergeBase.slice(0, 7)})`,
    ...aligned(rows).map((cells) => cells.join("  ").trimEnd()),
    ...baselineLines(base),
  ];
}
