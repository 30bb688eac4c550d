import type { HandoffReport } from "../../../report/types.ts";
import { type VerdictWords, verdictOf } from "../../verdict.ts";
import { formatTime, shortCommit } from "../wording.ts";
import { fitted, sizeOf } from "./budget.ts";
import { changedFiles, diff, findings, uncommitted } from "./changes.ts";
import { checks, guides, logs, next, note, notVerified, timesAndHashes } from "./checks.ts";
import { code, prose } from "./syntax.ts";
import { tests } from "./tests.ts";

/** GitHub takes 65,536 characters. The rest is for the author's own words. */
export const PULL_REQUEST_BYTES = 60_000;

export interface MarkdownOptions {
  /** The headings are written in any case, and need about two thousand. */
  mostBytes?: number;
  /** In place of the gate's wording. */
  verdict?: VerdictWords;
}

export function renderMarkdown(report: HandoffReport, options: MarkdownOptions = {}): string {
  const { mostBytes = PULL_REQUEST_BYTES, verdict = verdictOf(report) } = options;
  const mark = report.ok && report.tasks.length > 0 ? "✅" : "❌";
  const head = `## ${mark} ${verdict.word}: ${prose(verdict.summary)}\n\n${subjectOf(report)}\n\n`;
  const foot = `<sub>Written by checkpoint ${report.generatorVersion} from its records, ${formatTime(report.generatedAt)}. To check it: <code>checkpoint verify</code>. For more: <code>checkpoint report --format html</code>.</sub>\n`;
  const sections = [
    checks,
    notVerified,
    findings,
    tests,
    uncommitted,
    note,
    next,
    logs,
    changedFiles,
    guides,
    timesAndHashes,
    diff,
  ].map((section) => section(report));
  return [head, ...fitted(sections, mostBytes - sizeOf(head + foot)), foot].join("");
}

function subjectOf(report: HandoffReport): string {
  const { root, branch, commit, profile, uncommitted, judged, base, signers } = report;
  const parts = [
    code(root),
    branch !== null && `branch ${code(branch)}`,
    commit !== null && `commit ${code(shortCommit(commit))}`,
    judged.kind === "index" && "**staged files**",
    uncommitted?.length && "**with uncommitted inputs**",
    profile !== null && `profile ${code(profile)}`,
    base && `against ${code(base.ref)} at ${code(shortCommit(base.mergeBase))}`,
    signers !== null && "signed passes only",
  ];
  return parts.filter(Boolean).join(" · ");
}
