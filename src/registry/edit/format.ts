/** How a file is laid out, so that what we add looks like what is there. */
export interface JsonStyle {
  /** One level of indentation. */
  unit: string;
  eol: string;
  /** Where lines break, and how wide a tab counts. */
  width: number;
  tabWidth: number;
}

// Prettier and Biome break lines here, and a project's format check may cover the registry.
const WIDEST_LINE = 80;

export function jsonStyleOf(text: string): JsonStyle {
  return {
    unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ",
    eol: /\r\n|\r|\n/.exec(text)?.[0] ?? "\n",
    width: WIDEST_LINE,
    tabWidth: 4,
  };
}

/** `"key": value`, for a line that starts with `indent`. What fits stays on that line. */
export function formatProperty(
  key: string,
  value: unknown,
  indent: string,
  style: JsonStyle,
): string {
  return formatAfter(`${JSON.stringify(key)}: `, value, indent, style);
}

export function formatInline(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const items = itemsOf(value).map(([label, item]) => label + formatInline(item));
  if (Array.isArray(value)) return `[${items.join(", ")}]`;
  return items.length > 0 ? `{ ${items.join(", ")} }` : "{}";
}

export function formatAfter(
  label: string,
  value: unknown,
  indent: string,
  style: JsonStyle,
  comma = ",",
): string {
  const inline = label + formatInline(value);
  const fits =
    `${indent.replaceAll("\t", " ".repeat(style.tabWidth))}${inline}${comma}`.length <= style.width;
  if (fits || typeof value !== "object" || value === null) return inline;

  const inner = indent + style.unit;
  const lines = itemsOf(value).map(
    ([key, item], at, all) =>
      inner + formatAfter(key, item, inner, style, at + 1 < all.length ? "," : ""),
  );
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  return [label + open, lines.join(`,${style.eol}`), indent + close].join(style.eol);
}

function itemsOf(value: object): [label: string, item: unknown][] {
  if (Array.isArray(value)) return value.map((item) => ["", item]);
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => [`${JSON.stringify(key)}: `, item]);
}
