import { createScanner, type Node } from "jsonc-parser";
import { endOf, spliced } from "./splice.ts";

/** Takes an item or a property out of a valid text, with its comma. Comments stay. */
export function withoutEntry(text: string, entry: Node): string {
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const own = commaAfter(text, entry);
  const rest = own === undefined ? text : spliced(text, own, own + 1, "");

  const start = text.slice(0, entry.offset).trimEnd().length;
  const startsLine = /[\r\n]/.test(text.slice(start, entry.offset));
  // Otherwise what follows would move up a line, perhaps into a comment.
  const takesSpace = !startsLine || /^[ \t]*[\r\n]/.test(rest.slice(endOf(entry)));
  const cut = spliced(rest, takesSpace ? start : entry.offset, endOf(entry), "");

  const earlier = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return earlier === undefined ? cut : spliced(cut, earlier, earlier + 1, "");
}

function commaAfter(text: string, entry: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(entry));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
