import { shorten } from "../../../support/text.ts";
import { printable, printableLines } from "../../text.ts";

// Backslashes do not stop GitHub from turning @name or #1 into a notification. Only code does, so
// that is where all outside text goes, unless it is a plain word.

const LONGEST_LINE = 1200;
// A quotation stays in one piece.
const TOKEN = /"(?:[^"\\]|\\.)*"[^ ]*|[^ ]+/g;
// A word, a whole number or a duration such as 1.5s, with or without parentheses.
const PLAIN_WORD = /^\(?([\p{L}\p{M}\p{N}'’]+(-\p{L}+)*|\d+\.\d+m?s)\)?$/u;
// GitHub's parser loses count of very long runs, and would then end the code early.
const TOO_MANY_BACKTICKS = /(`{32})`+/g;

export function code(text: string): string {
  const safe = shorten(printable(text), LONGEST_LINE).replace(TOO_MANY_BACKTICKS, "$1…");
  const ticks = "`".repeat(longestRun(safe) + 1);
  const margin = /^[` ]|[` ]$|^$/.test(safe) ? " " : "";
  return `${ticks}${margin}${safe}${margin}${ticks}`;
}

/** A sentence that holds outside text: its plain words as they are, and the rest as code. */
export function prose(text: string): string {
  const pieces: { text: string; isPlain: boolean; punctuation: string }[] = [];
  for (const token of shorten(printable(text), LONGEST_LINE).match(TOKEN) ?? []) {
    const punctuation = /.[,.;:]$/.test(token) ? token.slice(-1) : "";
    const word = token.slice(0, token.length - punctuation.length);
    const opensList = pieces.length === 0 && /^\d+[.)]$/.test(token);
    const isPlain = PLAIN_WORD.test(word) && !opensList;
    const last = pieces.at(-1);
    if (last?.isPlain === isPlain && last.punctuation === "") {
      Object.assign(last, { text: `${last.text} ${word}`, punctuation });
    } else {
      pieces.push({ text: word, isPlain, punctuation });
    }
  }
  return pieces
    .map(({ text, isPlain, punctuation }) => (isPlain ? text : code(text)) + punctuation)
    .join(" ");
}

export function codeBlock(text: string, language = "text"): string {
  const safe = printableLines(text).replace(TOO_MANY_BACKTICKS, "$1…").trimEnd();
  const fence = "`".repeat(Math.max(3, longestRun(safe) + 1));
  return `${fence}${language}\n${safe}\n${fence}`;
}

/** A table splits at pipes even inside code. */
export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

export function tableHead(titles: readonly string[]): string {
  return `${tableRow(titles)}\n${tableRow(titles.map(() => "---"))}`;
}

/** `summary` is HTML, in which Markdown has no effect. */
export function folded(summary: string, body: string, isOpen = false): string {
  return `<details${isOpen ? " open" : ""}><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
