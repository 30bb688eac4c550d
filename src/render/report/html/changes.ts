import type { ChangedFile } from "../../../gate/changed-files.ts";
import type { BaseComparison } from "../../../gate/compare.ts";
import { diffsByFile } from "../../../report/diff.ts";
import type { HandoffReport } from "../../../report/types.ts";
import { count } from "../../../support/text.ts";
import { excerpt } from "../excerpt.ts";
import { markup as html, lines, type Markup } from "../markup.ts";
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
import { code, fold, leftOut, MOST_LISTED, pathList, section, table, textBox } from "./parts.ts";

const TONES = { blocks: "failed", warns: "pending", waived: "" };
const MOST_UNFOLDED = 12;
const MOST_UNFOLDED_DIFFS = 5;
const DIFF_BYTES = 2 ** 21;
const DIFF_BYTES_A_FILE = 2 ** 17;
/** `diff --git a/x b/x`, with one path twice, in quotes or not. A rename does not match. */
const DIFF_HEADER =
  /^diff --git (?<quote>"?)a\/(?<path>.*)\k<quote> \k<quote>b\/\k<path>\k<quote>$/;
const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function findingsSection(report: HandoffReport): Markup | false {
  const items = byEffect(report.findings).map((finding) => {
    const { task, message, paths, effect } = finding;
    const files = paths.some((path) => !message.includes(path)) && foldedIfLong(paths);
    const subject = html`<strong>${finding.code}</strong>${task !== null && html` in ${code(task)}`}`;
    const pill = html`<span class="pill ${TONES[effect]}">${EFFECTS[effect]}</span>`;
    return html`
<li><p>${subject} ${pill}</p><p>${message}</p>${files}</li>`;
  });
  const uncompared = uncomparedOf(report);
  if (uncompared) items.push(html`<li class="muted">${uncompared}</li>`);
  const list = html`<ul class="card findings">${items}</ul>`;
  return items.length > 0 && section("findings", "Findings", list);
}

export function uncommittedSection({ uncommitted }: HandoffReport): Markup | false {
  if (!uncommitted?.length) return false;
  const files = count(uncommitted.length, "file");
  const body = html`<div class="card padded"><p>${UNCOMMITTED_MEANING}</p>${foldedIfLong(uncommitted)}</div>`;
  return section("uncommitted", "Uncommitted inputs", body, files);
}

function foldedIfLong(paths: readonly string[]): Markup {
  const list = pathList(paths);
  return paths.length > MOST_UNFOLDED ? fold(count(paths.length, "file"), list) : list;
}

export function changesSection({ ref, changedFiles: files }: BaseComparison): Markup {
  const rows = uncoveredFirst(files).map((file) => [
    code(file.path),
    file.change,
    coverageCell(file),
  ]);
  const body =
    files.length === 0
      ? html`<p class="card padded">Nothing differs from ${code(ref)}.</p>`
      : html`<div class="card changes">${table(["File", "Change", "Covered by"], rows)}</div>`;
  const gap = uncoveredRemark(files);
  return section("changes", "Changed files", body, count(files.length, "file") + gap);
}

function coverageCell(file: ChangedFile): Markup {
  if (file.coveredBy.length > 0) return html`${file.coveredBy.join(", ")}`;
  return html`<span class="${isUncovered(file) ? "pill pending" : "muted"}">${noCheckText(file)}</span>`;
}

export function diffSection({ diff }: HandoffReport): Markup | false {
  const files = diffsByFile(diff ?? "");
  const folds: Markup[] = [];
  let roomLeft = DIFF_BYTES;
  for (const text of files.slice(0, MOST_LISTED)) {
    if (roomLeft < 0) break;
    folds.push(fileDiff(text, files.length <= MOST_UNFOLDED_DIFFS));
    roomLeft -= Math.min(text.length, DIFF_BYTES_A_FILE);
  }
  const body = html`<div class="card padded">${folds}${leftOut(files.length - folds.length)}</div>`;
  return files.length > 0 && section("diff", "Diff", body);
}

function fileDiff(text: string, isOpen: boolean): Markup {
  const [header = "", ...shown] = excerpt(text, "first", DIFF_BYTES_A_FILE).split("\n");
  const name = DIFF_HEADER.exec(header)?.groups?.path ?? header;
  const hunks = text.split(/^@@/m).slice(1).join("");
  const [added, removed] = [/\n\+/g, /\n-/g].map((sign) => hunks.match(sign)?.length ?? 0);
  const summary = html`${code(name)} <span class="aside">+${added} −${removed}</span>`;
  return fold(summary, textBox(`Diff of ${name}`, paintedLines(shown), "start"), isOpen);
}

function paintedLines(shown: string[]): Markup[] {
  // Before the first hunk, only a change of mode or "Binary files differ" is worth showing.
  const firstHunk = shown.findIndex((line) => line.startsWith("@@"));
  return shown.flatMap((line, index) => {
    const isHeader = firstHunk < 0 || index < firstHunk;
    if (isHeader && /^(index|---|\+\+\+) /.test(line)) return [];
    const kind = isHeader ? "hunk" : (LINE_KINDS[line.charAt(0)] ?? "");
    return [html`<span class="${kind}">${lines(line)}\n</span>`];
  });
}
