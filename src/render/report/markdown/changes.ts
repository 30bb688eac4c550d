import type { ChangedFile } from "../../../gate/changed-files.ts";
import { diffsByFile } from "../../../report/diff.ts";
import type { HandoffReport } from "../../../report/types.ts";
import { count, listOf } from "../../../support/text.ts";
import { excerpt } from "../excerpt.ts";
import {
  byEffect,
  EFFECTS,
  isUncovered,
  noCheckText,
  UNCOMMITTED_MEANING,
  uncomparedOf,
  uncoveredFirst,
  uncoveredRemark,
} from "../wording.ts";
import type { Section } from "./budget.ts";
import { code, codeBlock, folded, prose, tableHead, tableRow } from "./syntax.ts";

const MARKS = { blocks: "⛔", warns: "⚠️", waived: "➖" };
const MOST_UNFOLDED = 15;
const MOST_COVERING = 6;
const DIFF_BYTES_A_FILE = 8000;

export function findings(report: HandoffReport): Section {
  const items = byEffect(report.findings).map((finding) => {
    const { task, message, effect } = finding;
    const subject = code(finding.code) + (task === null ? "" : ` in ${code(task)}`);
    return `- ${MARKS[effect]} ${subject} (**${EFFECTS[effect]}**): ${prose(message)}`;
  });
  const uncompared = uncomparedOf(report);
  if (uncompared) items.push(`- ${prose(uncompared)}`);
  return { items, noun: "finding", render: (kept) => ["### Findings\n", ...kept].join("\n") };
}

export function uncommitted(report: HandoffReport): Section {
  const paths = report.uncommitted ?? [];
  return {
    items: paths.map((path) => `- ${code(path)}`),
    noun: "file",
    render: (items) =>
      `### Uncommitted inputs\n\n${UNCOMMITTED_MEANING}\n\n${foldedIfLong(paths.length, items)}`,
  };
}

export function changedFiles({ base }: HandoffReport): Section {
  const files = base?.changedFiles ?? [];
  const rowOf = (file: ChangedFile): string => {
    const cell = listOf(file.coveredBy.map(code), MOST_COVERING) || noCheckText(file);
    return tableRow([code(file.path), file.change, isUncovered(file) ? `⚠️ **${cell}**` : cell]);
  };
  const head = tableHead(["File", "Change", "Covered by"]);
  const gap = uncoveredRemark(files);
  return {
    items: uncoveredFirst(files).map(rowOf),
    noun: "file",
    render: (rows) =>
      `### Changed files (${files.length}${gap})\n\n${foldedIfLong(files.length, [head, ...rows])}`,
  };
}

export function diff(report: HandoffReport): Section {
  return {
    items: diffsByFile(report.diff ?? "").map((text) =>
      codeBlock(excerpt(text, "first", DIFF_BYTES_A_FILE), "diff"),
    ),
    noun: "file",
    render: (blocks) => folded("Diff", blocks.join("\n\n")),
  };
}

function foldedIfLong(files: number, lines: string[]): string {
  const text = lines.join("\n");
  return files > MOST_UNFOLDED ? folded(count(files, "file"), text) : text;
}
