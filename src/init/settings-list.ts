import { getNodeValue } from "jsonc-parser";
import { formatAfter, formatInline, type JsonStyle, jsonStyleOf } from "../registry/edit/format.ts";
import { addItems, addProperties, endOf, nodeAt, spliced } from "../registry/edit/splice.ts";
import { nestsTooDeeply } from "../support/json-depth.ts";
import { parseLeniently } from "../support/jsonc.ts";

/** Whether `withListItems` can add to this text. */
export function hasRoomForList(text: string, key: string): boolean {
  const settings = parseLeniently(text);
  if (settings === undefined || nestsTooDeeply(settings)) return false;
  return nodeAt(text, [])?.type === "object" && (nodeAt(text, [key])?.type ?? "array") === "array";
}

/** A formatter checks its own settings too, so a list stays on one line exactly if it fits. */
export function withListItems(
  before: string,
  key: string,
  items: unknown[],
  usual: Omit<JsonStyle, "eol">,
): string {
  const isOneLine = !before.trim().includes("\n");
  const spread = isOneLine ? onSeparateLines(before, key, usual.unit) : before;
  const text = nodeAt(spread, [key]) ? spread : addProperties(spread, [], [[key, []]]);
  const list = nodeAt(text, [key]);
  if (!list) return text;

  const style = { ...jsonStyleOf(text), width: usual.width, tabWidth: usual.tabWidth };
  if (text.slice(list.offset, endOf(list)).includes("\n"))
    return addItems(text, [key], items, style);
  const label = `${formatInline(key)}: `;
  const all = formatAfter(label, [...getNodeValue(list), ...items], style.unit, style);
  return spliced(text, list.offset, endOf(list), all.slice(label.length));
}

function onSeparateLines(line: string, key: string, unit: string): string {
  const properties = (nodeAt(line, [])?.children ?? []).map((node) =>
    line.slice(node.offset, endOf(node)),
  );
  const lines = (properties.length > 0 ? properties : [`"${key}": []`]).map(
    (property) => unit + property,
  );
  return `{\n${lines.join(",\n")}\n}\n`;
}
