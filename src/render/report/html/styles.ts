// Every pairing of text and background has a contrast of at least 4.5 to 1, in both schemes.
const THEME = `
:root {
  --page: #f5f6f8; --card: #fff; --well: #f5f6f8; --line: #d9dde3; --text: #1b1f27; --muted: #59616e;
  --green: #16733a; --red: #c0232c; --amber: #855a00; --violet: #7440c4; --blue: #0b62c4;
  --green-wash: #e3f5e8; --red-wash: #fdeaea; --amber-wash: #fdf2d3; --violet-wash: #f1eafc; --blue-wash: #e4f0fd;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --well: #0f1217; --line: #2f3641; --text: #e6e9ee; --muted: #9ba4b2;
    --green: #56cd7c; --red: #ff8380; --amber: #e5b23f; --violet: #bf9dff; --blue: #70b4ff;
    --green-wash: #152d1f; --red-wash: #391c1f; --amber-wash: #332913; --violet-wash: #2a2140; --blue-wash: #15283f;
  }
}
.passed, .added { --tone: var(--green); --wash: var(--green-wash); }
.failed, .removed { --tone: var(--red); --wash: var(--red-wash); }
.pending { --tone: var(--amber); --wash: var(--amber-wash); }
.unverified { --tone: var(--violet); --wash: var(--violet-wash); }
.running { --tone: var(--blue); --wash: var(--blue-wash); }
`;

const BASICS = `
* { box-sizing: border-box; }
body {
  max-width: 64rem; margin: 0 auto; padding: 2rem 1.25rem; background: var(--page); color: var(--text);
  font: 0.9375rem/1.5 system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif; overflow-wrap: anywhere;
}
h1, h2, p, ul, dl, dd, pre { margin: 0; padding: 0; }
ul { list-style: none; }
h2 { margin: 2rem 0 0.625rem; font-size: 1.0625rem; }
a { color: var(--blue); }
code, pre { font: 0.8125rem/1.55 var(--mono); }
code { white-space: pre-wrap; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px; border-radius: 0.375rem; }
footer { margin-top: 2.5rem; color: var(--muted); font-size: 0.8125rem; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; }
th { color: var(--muted); font-size: 0.8125rem; font-weight: 600; text-align: left; white-space: nowrap; }
th, td { padding: 0.375rem 0.75rem 0.375rem 0; vertical-align: baseline; }
td { border-top: 1px solid var(--line); }
.changes td:nth-child(2) { overflow-wrap: normal; }
.muted, .aside { color: var(--muted); }
.aside { margin-left: 0.25rem; font-size: 0.8125rem; font-weight: 400; }
.card { border: 1px solid var(--line); border-radius: 0.625rem; background: var(--card); }
.padded { padding: 0.875rem 1rem; }
.padded > * + *, .details > * + *, .findings li > * + * { margin-top: 0.5rem; }
.icon { flex: none; width: 1.25rem; height: 1.25rem; }
.icon circle { fill: var(--tone); }
.icon path { fill: none; stroke: var(--card); stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
.pill {
  padding: 0.125rem 0.5rem; border-radius: 1rem; background: var(--wash, var(--well)); color: var(--tone, var(--muted));
  font-size: 0.75rem; font-weight: 600; white-space: nowrap;
}
`;

const SUMMARY = `
.banner { overflow: hidden; }
.verdict { display: flex; align-items: center; gap: 1rem; padding: 1.5rem; background: var(--wash); }
.verdict .icon { width: 3rem; height: 3rem; }
h1 { color: var(--tone); font-size: 1.625rem; line-height: 1.2; letter-spacing: 0.01em; }
.verdict p { font-size: 1.0625rem; }
.tally { display: flex; flex-wrap: wrap; gap: 0.5rem 0.25rem; margin: 1.25rem 1.5rem 0; font-size: 0.8125rem; font-weight: 600; }
.tally li { flex-basis: 0; min-width: max-content; color: var(--tone); }
.tally li::before { content: ""; display: block; height: 0.5rem; margin-bottom: 0.25rem; border-radius: 0.25rem; background: var(--tone); }
.banner .facts { display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; margin: 1.25rem 1.5rem; }
.banner .facts div { display: block; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1.25rem; }
.pair section { display: flex; flex-direction: column; }
.pair .card { flex: 1; }
.commands li::before { content: "$ "; content: "$ " / ""; color: var(--muted); font-family: var(--mono); }
.commands code { user-select: all; }
.note { border-style: dashed; }
.note p { white-space: pre-wrap; }
.note time { font-size: 0.8125rem; }
.findings > li { padding: 0.75rem 1rem; }
.findings > li > p + p { margin-top: 0.125rem; }
.findings > li + li, .check + .check { border-top: 1px solid var(--line); }
.changes { padding: 0.375rem 1rem; }
`;

const CHECKS = `
summary { cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
.check > summary::after, .fold > summary::before {
  content: ""; display: inline-block; flex: none; width: 0.4rem; height: 0.4rem; margin: 0 0.625rem 0.1rem 0.125rem;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg);
}
.check[open] > summary::after, .fold[open] > summary::before { transform: rotate(45deg); }
.check > summary { display: flex; align-items: center; gap: 0.75rem; padding: 0.75rem 0.5rem 0.75rem 1rem; }
.check > summary:hover .name, .fold > summary:hover { color: var(--blue); }
.title { flex: 1; min-width: 0; }
.name { margin-right: 0.25rem; font-weight: 650; }
.gist { display: block; color: var(--muted); font-size: 0.875rem; }
.chart { flex: none; width: 11.25rem; height: 2.25rem; overflow: visible; }
.chart rect { fill: var(--tone); }
.chart g path, .chart g circle { fill: none; stroke: var(--tone); stroke-width: 1.2; }
.outdated .chart { opacity: 0.6; }
.chart .axis { stroke: var(--line); }
.details { padding: 0 1rem 1rem 3rem; font-size: 0.875rem; }
.details > .facts { margin-block: 0.75rem; }
.facts div { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); align-items: baseline; }
dt { color: var(--muted); font-size: 0.8125rem; }
.failures li { margin-top: 0.375rem; padding: 0.5rem 0.75rem; border-radius: 0.375rem; background: var(--red-wash); }
.failures span { display: block; font: 0.8125rem/1.55 var(--mono); white-space: pre-wrap; }
.fold > summary { padding: 0.125rem 0; font-weight: 600; }
.fold > summary + * { margin-top: 0.375rem; }
.outcome { white-space: nowrap; }
.outcome .icon { width: 0.875rem; height: 0.875rem; vertical-align: -0.125rem; }
.text { max-height: 22rem; overflow: auto; border: 1px solid var(--line); border-radius: 0.375rem; background: var(--well); }
.text pre { padding: 0.625rem 0.75rem; white-space: pre-wrap; tab-size: 4; }
.text span { display: block; margin: 0 -0.75rem; padding: 0 0.75rem; background: var(--wash, none); }
.text .hunk { color: var(--muted); }
.from-end { display: flex; flex-direction: column-reverse; }
`;

const OTHER_MEDIA = `
@media (max-width: 40rem) {
  body { padding: 0.75rem; }
  .verdict { padding: 1rem; }
  .tally, .banner .facts { margin-inline: 1rem; }
  .check > summary { display: grid; grid-template-columns: auto 1fr auto; gap: 0.25rem 0.75rem; }
  .check > summary::after { grid-area: 1 / 3; }
  .chart { grid-area: 2 / 2; justify-self: end; }
  .details { padding-left: 1rem; }
  table, table code { font-size: 0.75rem; }
}
@media print {
  body { max-width: none; padding: 0; background: none; print-color-adjust: exact; }
  .text { max-height: none; }
  h2, summary { break-after: avoid; }
}
`;

export const STYLES = THEME + BASICS + SUMMARY + CHECKS + OTHER_MEDIA;
