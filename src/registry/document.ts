import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { CheckpointError } from "../support/errors.ts";
import { shorten } from "../support/text.ts";

const MOST_LEVELS = 64;

export type JsonPath = (string | number)[];

/** Something wrong with the value at `path`, or with its key. */
export interface Mistake {
  path: JsonPath;
  message: string;
  inKey?: boolean;
}

const SYNTAX_HINTS: Record<string, string> = {
  InvalidSymbol: 'Keys and text need straight double quotes: "like this"',
  PropertyNameExpected: "A key in double quotes belongs here",
  ValueExpected: "A value belongs here",
  ColonExpected: "Put a colon after the key",
  CommaExpected: "Put a comma before this",
  CloseBraceExpected: 'Add the missing "}"',
  CloseBracketExpected: 'Add the missing "]"',
  EndOfFileExpected: "Remove what follows the closing brace",
  UnexpectedEndOfComment: 'Close the comment with "*/"',
  UnexpectedEndOfString: "Close the text with a double quote on the same line",
  InvalidEscapeCharacter: "Write a backslash twice, or use a forward slash",
  InvalidUnicode: "Write a backslash twice, or use a forward slash",
  InvalidCharacter: "Write a tab as \\t and a line break as \\n",
};

const HINTS_BY_TEXT: [RegExp, string][] = [
  [/^```/, "Remove the Markdown fences around the JSON"],
  [/^#/, 'Start a comment with "//"'],
  [/^(True|False|TRUE|FALSE)$/, "Write true or false in lower case"],
  [
    /^-?(NaN|Infinity|None|undefined)$/,
    "JSON has no such value; give another, or leave the key out",
  ],
  [/^\s/, "That is a special space, often from pasting; type a plain one"],
];

/** A JSON file with comments, which remembers where each value stands. */
export class JsonDocument {
  readonly #file: string;
  readonly #text: string;
  readonly #tree: Node;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
    this.#refuseDeepNesting();
    this.#tree = this.#parse();
    this.#refuseAmbiguousKeys(this.#tree);
  }

  valueAt(path: JsonPath): unknown {
    const node = findNodeAtLocation(this.#tree, path);
    return node && getNodeValue(node);
  }

  /** In the order of the file, which an object forgets for keys such as "2". */
  keysAt(path: JsonPath): string[] {
    const properties = findNodeAtLocation(this.#tree, path)?.children ?? [];
    return properties.map((property) => String(property.children?.[0]?.value));
  }

  errorFor({ path, message, inKey }: Mistake): CheckpointError {
    const node = findNodeAtLocation(this.#tree, path);
    if (!node) return this.errorFor({ path: path.slice(0, -1), message });
    return this.#errorAt(inKey ? (node.parent ?? node).offset : node.offset, message);
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const tree = parseTree(this.#text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (tree && !error) return tree;
    const conflict = this.#text.search(/^<{7} /m);
    if (conflict >= 0) throw this.#errorAt(conflict, "a merge conflict starts here. Resolve it.");
    if (!error || this.#text.trim() === "") {
      throw this.#errorAt(0, 'the file is empty. The least it can hold is { "tasks": {} }.');
    }
    const found = this.#text.slice(error.offset, error.offset + error.length);
    const place = found ? shorten(found, 40) : "the end of the file";
    const hint =
      HINTS_BY_TEXT.find(([pattern]) => pattern.test(found))?.[1] ??
      SYNTAX_HINTS[printParseErrorCode(error.error)] ??
      "Correct it";
    throw this.#errorAt(error.offset, `invalid JSON at ${place}. ${hint}.`);
  }

  /** Comes first because the parser recurses. */
  #refuseDeepNesting(): void {
    const scanner = createScanner(this.#text, true);
    let depth = 0;
    while (scanner.getPosition() < this.#text.length) {
      scanner.scan();
      const first = this.#text[scanner.getTokenOffset()];
      if (first === "{" || first === "[") depth++;
      if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
      if (depth > MOST_LEVELS) {
        const message = `nested more than ${MOST_LEVELS} levels deep. A registry needs five.`;
        throw this.#errorAt(scanner.getTokenOffset(), message);
      }
    }
  }

  #refuseAmbiguousKeys(node: Node): void {
    const seen = new Set<string>();
    for (const child of node.children ?? []) {
      this.#refuseAmbiguousKeys(child);
      if (child.type !== "property") continue;
      const key = String(child.children?.[0]?.value).normalize();
      // Zod would drop this key without a word.
      if (key === "__proto__") throw this.#errorAt(child.offset, '"__proto__" cannot be a key.');
      if (seen.has(key)) {
        throw this.#errorAt(child.offset, `duplicate key "${key}". Remove or rename one of them.`);
      }
      seen.add(key);
    }
  }

  #errorAt(offset: number, message: string): CheckpointError {
    return errorAfter(this.#file, this.#text.slice(0, offset), message);
  }
}

/** A mistake in `file`, at the line and column where `textBefore` ends. */
export function errorAfter(file: string, textBefore: string, message: string): CheckpointError {
  const lines = textBefore.split(/\r\n|\r|\n/);
  const place = `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  return new CheckpointError("invalid-registry", `${place}: ${message}`);
}
