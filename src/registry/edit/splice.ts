/**
 * Changes to JSON with comments that leave every other character in place. jsonc-parser's own
 * `modify` reformats the neighbours of an edit, and parts a comment from the line that it is on.
 */
import { createScanner, type Node, parseTree } from "jsonc-parser";
import { formatAfter, formatInline, formatProperty, jsonStyleOf } from "./format.ts";

type Entry = readonly [key: string, value: unknown];

/** The value at `path` in a text that is known to be valid. Keys are compared in NFC. */
export function nodeAt(text: string, path: readonly string[]): Node | undefined {
  let node = parseTree(text, [], { allowTrailingComma: true });
  for (const key of path) {
    const properties = node?.type === "object" ? node.children : [];
    node = properties?.find((property) => keyOf(property).normalize() === key)?.children?.[1];
  }
  return node;
}

/** Replaces the value of `key` in the object at `path`, or adds it at the end. */
export function setProperty(text: string, path: string[], key: string, value: unknown): string {
  const old = nodeAt(text, [...path, key]);
  return old ? replaceValue(text, old, value) : addProperties(text, path, [[key, value]]);
}

export function addProperties(
  text: string,
  path: string[],
  entries: readonly Entry[],
  style = jsonStyleOf(text),
): string {
  const items = entries.map(([key, value]) => (indent: string | undefined) => {
    if (indent === undefined) return `${JSON.stringify(key)}: ${formatInline(value)}`;
    return formatProperty(key, value, indent, style);
  });
  return append(text, nodeAt(text, path), items);
}

export function addItems(
  text: string,
  path: string[],
  values: readonly unknown[],
  style = jsonStyleOf(text),
): string {
  const items = values.map(
    (value) => (indent: string | undefined) =>
      indent === undefined ? formatInline(value) : formatAfter("", value, indent, style),
  );
  return append(text, nodeAt(text, path), items);
}

export function spliced(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/** Comments inside the old value move to the lines above its key. */
function replaceValue(text: string, old: Node, value: unknown): string {
  if (typeof value !== "object") return spliced(text, old.offset, endOf(old), formatInline(value));
  const property = old.parent ?? old;
  const style = jsonStyleOf(text);
  const indent = indentAt(text, property.offset);
  const comments = tokensIn(text, property.offset, endOf(old)).filter(isComment);
  const lines = [...comments, formatProperty(keyOf(property), value, indent, style)];
  return spliced(text, property.offset, endOf(old), lines.join(style.eol + indent));
}

/** An item is told the indent of its line, or nothing if it shares a line. */
function append(
  text: string,
  container: Node | undefined,
  items: ((indent: string | undefined) => string)[],
): string {
  if (!container) throw new Error("There is nothing to add to.");
  if (items.length === 0) return text;
  const { unit, eol } = jsonStyleOf(text);
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const afterLast = last ? endOf(last) : container.offset + 1;
  const hasTrailingComma = tokensIn(text, afterLast, close).includes(",");
  const comma = last && !hasTrailingComma ? "," : "";

  if (last && !/[\r\n]/.test(text.slice(container.offset, close))) {
    const added = items.map((item) => `, ${item(undefined)}`).join("");
    return spliced(text, afterLast, afterLast, added);
  }

  const outer = indentAt(text, container.offset);
  const isLastOnOwnLine = last && /[\r\n]/.test(text.slice(container.offset, last.offset));
  const indent = isLastOnOwnLine ? indentAt(text, last.offset) : outer + unit;
  const added = items.map((item) => eol + indent + item(indent)).join(",");
  // Comments after the last item stay with it, and the new ones follow them.
  const tail = text.slice(afterLast, close);
  const kept = tail.trimEnd();
  const gap = tail.slice(kept.length);
  const closing = /[\r\n]/.test(gap) ? gap : eol + outer;
  const ending = (hasTrailingComma ? "," : "") + closing;
  return spliced(text, afterLast, close, comma + kept + added + ending);
}

export function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function tokensIn(text: string, start: number, end: number): string[] {
  const part = text.slice(start, end);
  const scanner = createScanner(part, false);
  const tokens: string[] = [];
  while (scanner.getPosition() < part.length) {
    scanner.scan();
    tokens.push(part.slice(scanner.getTokenOffset(), scanner.getPosition()));
  }
  return tokens;
}

function isComment(token: string): boolean {
  return token.startsWith("/");
}
