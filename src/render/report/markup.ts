import { printable, printableLines } from "../text.ts";

/** HTML or XML in which every outside text is escaped already. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** Nothing is written for `false`, `null` and `undefined`. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

// `##[` and `::` would be commands to a CI runner that saw the document go by.
const SPECIAL = /[&<>"']|#(?=#\[)|:(?=:)/g;
const NOT_IN_XML = /[\ufffe\uffff]/g;

/** A template whose values stay text, in an element or a quoted attribute, on one line. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

/** Text that keeps its line breaks. */
export function lines(text: string): Markup {
  return new Markup(escaped(printableLines(text)));
}

function sourceOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return escaped(printable(String(content)));
}

function escaped(text: string): string {
  return text
    .replace(SPECIAL, (character) => `&#${character.charCodeAt(0)};`)
    .replace(NOT_IN_XML, "\ufffd");
}
