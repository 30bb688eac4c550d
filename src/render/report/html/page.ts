import { basename } from "node:path";
import type { HandoffReport } from "../../../report/types.ts";
import { STATUSES } from "../../../store/record.ts";
import { count } from "../../../support/text.ts";
import { CLAIM_LABEL } from "../../note.ts";
import { verdictOf } from "../../verdict.ts";
import { markup as html, lines, Markup } from "../markup.ts";
import { bySeverity, nextCommands, openTasks, shortCommit } from "../wording.ts";
import { changesSection, diffSection, findingsSection, uncommittedSection } from "./changes.ts";
import { checkCard } from "./check.ts";
import { code, facts, icon, section, time } from "./parts.ts";
import { STYLES } from "./styles.ts";
import { testsSection } from "./tests.ts";

const MOST_UNFOLDED_FAILURES = 3;

/** One page that needs no script and no network. Its policy forbids both, should escaping slip. */
export function renderHtml(report: HandoffReport): string {
  const { root, base, generatorVersion, generatedAt } = report;
  const sections = [
    html`<div class="pair">${nextSection(report)}${noteSection(report)}</div>`,
    findingsSection(report),
    checksSections(report),
    testsSection(report),
    uncommittedSection(report),
    base && changesSection(base),
    diffSection(report),
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${verdictOf(report).word} · ${basename(root)} · checkpoint</title>
<style>${new Markup(STYLES)}</style>
</head>
<body>
${banner(report)}
<main>${sections}
</main>
<footer><p>Written by checkpoint ${generatorVersion} from its records, ${time(generatedAt)}. To see whether it still holds, run ${code("checkpoint verify")}.</p></footer>
</body>
</html>
`.source;
}

function banner(report: HandoffReport): Markup {
  const { ok, root, branch, commit, uncommitted, profile, base } = report;
  const { word, summary } = verdictOf(report);
  const tone = ok ? "passed" : "failed";
  const caveat =
    Boolean(uncommitted?.length) && html` <a href="#uncommitted">with uncommitted inputs</a>`;
  const subject = facts({
    Folder: code(root),
    Branch: branch !== null && code(branch),
    Commit: commit !== null && html`<code title="${commit}">${shortCommit(commit)}</code>${caveat}`,
    Profile: profile !== null && code(profile),
    Against: base && html`${code(base.ref)} at ${code(shortCommit(base.mergeBase))}`,
  });
  return html`<header class="card banner ${tone}">
<div class="verdict">${icon(tone)}<div><h1>${word}</h1><p>${summary}</p></div></div>
${tally(report)}
${subject}
</header>`;
}

function tally({ tasks }: HandoffReport): Markup | false {
  const groups = STATUSES.map((status) => ({
    status,
    size: tasks.filter((task) => task.demanded && task.status === status).length,
  })).filter(({ size }) => size > 0);
  const parts = groups.map(
    ({ status, size }) =>
      html`<li class="${status}" style="flex-grow:${size}">${size} ${status}</li>`,
  );
  return parts.length > 0 && html`<ul class="tally" aria-label="Demanded checks">${parts}</ul>`;
}

function nextSection(report: HandoffReport): Markup | false {
  const items = nextCommands(report).map((command) => html`<li>${code(command)}</li>`);
  const list = html`<ul class="card padded commands">${items}</ul>`;
  return items.length > 0 && section("next", "Next", list);
}

function noteSection({ note, noteProblem }: HandoffReport): Markup | false {
  if (noteProblem) return section("note", "Note", html`<p class="card padded">${noteProblem}</p>`);
  if (!note) return false;
  const body = html`<div class="card padded note"><p>${lines(note.text)}</p><p class="muted">${time(note.writtenAt)}</p></div>`;
  return section("note", "Note", body, CLAIM_LABEL);
}

function checksSections({ tasks }: HandoffReport): (Markup | false)[] {
  const open = openTasks(tasks).map((task, index) =>
    checkCard(task, task.status === "failed" && index < MOST_UNFOLDED_FAILURES),
  );
  const passed = bySeverity(tasks.filter(({ status }) => status === "passed")).map((task) =>
    checkCard(task, false),
  );
  const group = (id: string, title: string, cards: Markup[]): Markup | false =>
    cards.length > 0 &&
    section(id, title, html`<div class="card">${cards}</div>`, count(cards.length, "check"));
  return [group("open", "Not verified", open), group("passed", "Passed", passed)];
}
