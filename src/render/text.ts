import { homedir } from "node:os";
import { sep } from "node:path";
import type { DiskPath } from "../support/paths.ts";

// Control characters, those that reorder text, and the stray bytes of a name that is not UTF-8.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const ZERO_WIDTH = /[\p{M}\p{Cf}\u1160-\u11ff]/u;
// Chinese, Japanese and Korean scripts, full-width forms and emoji.
const DOUBLE_WIDTH =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}]/u;
const PLAIN = /^[ -~]*$/;

/** Text from outside, made safe to print on one line: an escape is shown, never obeyed. */
export function printable(text: string): string {
  if (PLAIN.test(text)) return text;
  return text.replace(UNPRINTABLE, (character) => {
    if (character === "\n") return "\\n";
    const code = character.charCodeAt(0).toString(16).padStart(2, "0");
    return code.length === 2 ? `\\x${code}` : `\\u${code}`;
  });
}

/** `printable` for text of several lines: line breaks and tabs stay. */
export function printableLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, printable);
}

/** A line break before an indent is our own; any other came with a user's text, and is shown. */
export function errorLines(message: string): string[] {
  return message.split("\n  ").map((line, index) => (index === 0 ? "" : "  ") + printable(line));
}

/** Terminal columns, for text without escapes. */
export function widthOf(text: string): number {
  if (PLAIN.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    if (!ZERO_WIDTH.test(character)) width += DOUBLE_WIDTH.test(character) ? 2 : 1;
  }
  return width;
}

export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

export function clipped(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = "";
  for (const character of text) {
    if (widthOf(kept + character) >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Breaks at spaces only, so that a path can still be copied. */
export function wrapped(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const lines: string[] = [];
  let line: string | undefined;
  for (const word of text.split(" ")) {
    if (line !== undefined && widthOf(`${line} ${word}`) > width) {
      lines.push(line);
      line = undefined;
    }
    line = line === undefined ? word : `${line} ${word}`;
  }
  return [...lines, line ?? ""];
}

/** A wrapped paragraph that hangs from a mark of one column. */
export function bulleted(mark: string, text: string, columns: number): string[] {
  return wrapped(printable(text), columns - 4).map(
    (line, index) => `  ${index === 0 ? mark : " "} ${line}`,
  );
}

/** Rows of cells, with each column as wide as its widest. */
export function aligned(rows: string[][]): string[][] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  return rows.map((row) => row.map((cell, column) => padded(cell, widths[column] ?? 0)));
}

export function withHomeAsTilde(location: DiskPath): string {
  const home = homedir();
  const isBelowHome = home.length > 1 && `${location}${sep}`.startsWith(`${home}${sep}`);
  return isBelowHome ? `~${location.slice(home.length)}` : location;
}

export function asLines(lines: string[]): string {
  return `${lines.map((line) => line.trimEnd()).join("\n")}\n`;
}
