/** Keys with their text, or with the keys that are indented below them. */
export type Outline = Map<string, Outline | string>;

const ENTRY = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\S+?):? +(\S.*)$/;

/**
 * Reads the block mappings that pnpm and Yarn write, and Yarn 1's own format, which lacks only the
 * colons. The `yaml` package cannot read the latter, and takes a second for a lockfile of 1 MB.
 */
export function parseOutline(text: string): Outline {
  let open = [{ indent: -1, entries: new Map() as Outline }];
  for (const line of text.split("\n")) {
    const content = line.trim();
    // pnpm may put a document about its own version first.
    if (content === "---") open = [{ indent: -1, entries: new Map() }];
    if (content === "" || content.startsWith("#") || content.startsWith("-")) continue;
    const indent = line.length - line.trimStart().length;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.entries;
    if (content.endsWith(":")) {
      const entries: Outline = new Map();
      parent?.set(unquoted(content.slice(0, -1)), entries);
      open.push({ indent, entries });
    } else {
      const [, key = content, value = ""] = ENTRY.exec(content) ?? [];
      parent?.set(unquoted(key), unquoted(value));
    }
  }
  return open[0]?.entries ?? new Map();
}

export function sectionOf(outline: Outline | string | undefined, key: string): Outline {
  const section = outline instanceof Map ? outline.get(key) : undefined;
  return section instanceof Map ? section : new Map();
}

export function textIn(outline: Outline | string | undefined, key: string): string | undefined {
  const value = outline instanceof Map ? outline.get(key) : undefined;
  return typeof value === "string" ? value : undefined;
}

/** "@scope/name@npm:1.2.3" as "@scope/name" and "npm:1.2.3". */
export function splitAtName(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf("@", 1);
  return at < 0 ? [descriptor, ""] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

function unquoted(text: string): string {
  return /^("[^"]*"|'[^']*')$/.test(text) ? text.slice(1, -1) : text;
}
