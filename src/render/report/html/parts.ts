import type { Status } from "../../../store/record.ts";
import { type Content, markup as html, lines, type Markup } from "../markup.ts";
import { formatTime } from "../wording.ts";

/** Beyond this, a browser slows down and nobody reads on. The JSON report has everything. */
export const MOST_LISTED = 2000;

// Each status has a shape of its own, so that colour is never the only sign.
const SHAPES: Record<Status, string> = {
  passed: "M6 10.4l2.8 2.8L14 7.4",
  failed: "M7 7l6 6M13 7l-6 6",
  pending: "M10 5.5V10l3 2",
  unverified: "M7.6 8a2.4 2.4 0 1 1 3.5 2.1c-.7.4-1.1.8-1.1 1.4M10 14.4v.1",
  running: "M8 6.5l5.5 3.5L8 13.5z",
};

export function icon(status: Status): Markup {
  return html`<svg class="icon ${status}" viewBox="0 0 20 20" aria-hidden="true"><circle cx="10" cy="10" r="10"/><path d="${SHAPES[status]}"/></svg>`;
}

export function section(id: string, title: string, body: Content, aside?: string): Markup {
  return html`
<section aria-labelledby="${id}">
<h2 id="${id}">${title}${aside && html` <span class="aside">${aside}</span>`}</h2>
${body}
</section>`;
}

export function fold(summary: Content, body: Content, isOpen = false): Markup {
  return html`<details class="fold"${isOpen && html` open`}><summary>${summary}</summary>${body}</details>`;
}

/** A box that scrolls, which a keyboard must be able to reach. `end` starts it at its last line. */
export function textBox(label: string, text: string | Markup[], from: "start" | "end"): Markup {
  const content = typeof text === "string" ? lines(text.trimEnd()) : text;
  return html`<div class="text from-${from}" role="group" aria-label="${label}" tabindex="0"><pre>${content}</pre></div>`;
}

/** Leaves out the facts that have no value. */
export function facts(entries: Record<string, Content>): Markup {
  const rows = Object.entries(entries).map(
    ([name, value]) => Boolean(value) && html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`<dl class="facts">${rows}</dl>`;
}

export function table(titles: readonly string[], rows: readonly Content[][]): Markup {
  const head = titles.map((title) => html`<th scope="col">${title}</th>`);
  const body = rows
    .slice(0, MOST_LISTED)
    .map((cells) => html`\n<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>${leftOut(rows.length - MOST_LISTED)}`;
}

export function pathList(paths: readonly string[], most = MOST_LISTED): Markup {
  const items = paths.slice(0, most).map((path) => html`\n<li>${code(path)}</li>`);
  return html`<ul class="paths">${items}</ul>${leftOut(paths.length - most)}`;
}

export function leftOut(amount: number): Markup | false {
  return amount > 0 && html`<p class="muted">${amount} more are in the JSON report.</p>`;
}

export function code(text: string): Markup {
  return html`<code>${text}</code>`;
}

export function time(iso: string): Markup {
  return html`<time datetime="${iso}">${formatTime(iso)}</time>`;
}
