import { KEPT_CHARACTERS } from "./tally.ts";

const POINT = /^(not )?ok(?:$|\s+(?:(\d+)(?:\s+|$))?(?:-(?:\s+|$))?(.*))/s;
const DIRECTIVE = /(?:^|\s)#\s*(?:skip(?:ped|ping)?|todo)\b/i;
const TIMING = /(?:^|\s)# time=[\d.]+m?s/;

export interface Point {
  ok: boolean;
  id: number | undefined;
  name: string;
  /** It carries SKIP or TODO, so it neither passed nor failed. */
  isSkipOrTodo: boolean;
  /** Its subtests follow it in braces, where they would otherwise come first. */
  opensBrace: boolean;
  details: Details;
}

/** Reads a line without its indentation. */
export function parsePoint(text: string): Point | undefined {
  const match = POINT.exec(text);
  if (!match) return undefined;
  const [, not, id, rest = ""] = match;
  const directive = rest.search(DIRECTIVE);
  const nameEnd = directive < 0 ? rest.search(TIMING) : directive;
  return {
    ok: not === undefined,
    id: id === undefined ? undefined : Number(id),
    name: (nameEnd < 0 ? rest : rest.slice(0, nameEnd)).replace(/\\([\\#])/g, "$1").trim(),
    isSkipOrTodo: directive >= 0,
    opensBrace: rest.trimEnd().endsWith("{"),
    details: new Details(),
  };
}

/**
 * The few facts that we want from a point's YAML block. It is scanned, not parsed: a block has no
 * size limit, and some runners write ones that are not valid YAML.
 */
export class Details {
  message = "";
  isSuite = false;
  fromNodeTest = false;
  /** Where node:test says that a failing test is. */
  file = "";
  /** The indentation of the key whose block scalar is being read. */
  #scalarIndent: number | undefined;

  line(content: string, indent: number): void {
    if (this.#scalarIndent !== undefined && (indent > this.#scalarIndent || content === "")) {
      if (this.message.length < KEPT_CHARACTERS) this.message += `${content}\n`;
      return;
    }
    this.#scalarIndent = undefined;
    if (content === "type: 'suite'") this.isSuite = true;
    if (content.startsWith("duration_ms: ")) this.fromNodeTest = true;
    this.file ||= /^location: '(.+):\d+:\d+'$/.exec(content)?.[1] ?? "";

    const value = /^(?:error|message): +(.+)/.exec(content)?.[1];
    if (value === undefined || this.message !== "") return;
    if (/^[|>][+-]?$/.test(value)) this.#scalarIndent = indent;
    else this.message = unquote(value);
  }
}

function unquote(value: string): string {
  const [quote] = value;
  if (quote !== "'" && quote !== '"') return value;
  const inner = value.slice(1, value.endsWith(quote) ? -1 : undefined);
  return inner.replaceAll("''", "'").replace(/\\(["\\])/g, "$1");
}
