import { SaxesParser } from "saxes";
import { InvalidReport } from "./report-file.ts";
import { KEPT_CHARACTERS } from "./tally.ts";

const MAX_DEPTH = 256;
const MAX_ATTRIBUTES = 1000;
const MAX_NAME_LENGTH = 1000;

/** Runners copy these from a test's output into their reports, although XML forbids them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being replaced
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const ESCAPE_SYMBOL = "\u241b";

const PREDEFINED = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

export type Attributes = Record<string, string | undefined>;

export interface XmlListener {
  /** `name` has no namespace prefix. */
  open(name: string, attributes: Attributes): void;
  close(): void;
  text(text: string): void;
  comment(text: string): void;
}

/** Private parts of saxes: where it gathers an unfinished token, without limit, and one hook. */
interface Internals {
  parseEntity(name: string): string;
  text: string;
  entity: string;
  name: string;
  piTarget: string;
  attribList: unknown[];
}

/** XML forbids ESC, so it is parsed as a symbol. This puts it back, for colour codes to be removed. */
export function restoreEscapes(text: string): string {
  return text.replaceAll(ESCAPE_SYMBOL, "\x1b");
}

/** saxes in flat memory. It loads no DTD and expands none of a DTD's entities. */
export class XmlStream {
  readonly #parser = new SaxesParser({
    xmlns: false,
    defaultXMLVersion: "1.0",
    forceXMLVersion: true,
  });
  readonly #internals = this.#parser as unknown as Internals;
  #depth = 0;
  #sawRoot = false;

  constructor(listener: XmlListener) {
    const parser = this.#parser;
    parser.on("opentag", ({ name, attributes }) => {
      this.#sawRoot = true;
      if (++this.#depth > MAX_DEPTH) this.refuse(`it is nested more than ${MAX_DEPTH} levels deep`);
      listener.open(name.slice(name.indexOf(":") + 1), attributes);
    });
    parser.on("closetag", () => {
      this.#depth -= 1;
      listener.close();
    });
    parser.on("text", (text) => listener.text(text));
    parser.on("cdata", (text) => listener.text(text));
    parser.on("comment", (text) => listener.comment(text));
    parser.on("error", (error) => this.#onFault(error.message.replace(/^\d+:\d+: |\.$/g, "")));
    this.#internals.parseEntity = (name) => this.#expand(name);
  }

  write(text: string): void {
    this.#parser.write(text.replace(FORBIDDEN, (char) => (char === "\x1b" ? ESCAPE_SYMBOL : " ")));

    const token = this.#internals;
    // A test's whole output can be one CDATA section.
    if (token.text.length > KEPT_CHARACTERS) token.text = token.text.slice(0, KEPT_CHARACTERS);
    if (token.entity.length > MAX_NAME_LENGTH) this.#refuseEntity(token.entity);
    if (token.name.length + token.piTarget.length > MAX_NAME_LENGTH) {
      this.refuse("a name is far too long for a test report");
    }
    if (token.attribList.length > MAX_ATTRIBUTES) {
      this.refuse("an element has far too many attributes for a test report");
    }
  }

  end(): void {
    if (/\s/.test(this.#internals.entity)) this.#refuseEntity(this.#internals.entity);
    if (this.#depth > 0) this.refuse("it is cut off before its closing tags");
    this.#parser.close();
  }

  refuse(cause: string, line = this.#parser.line): never {
    throw new InvalidReport(`line ${line}: ${cause}`);
  }

  #onFault(fault: string): void {
    // Neither a stray "]]>" nor a blank line before the declaration can hide an element.
    if (fault.startsWith('the string "]]>"')) return;
    if (!this.#sawRoot && fault.startsWith("an XML declaration must be at the start")) return;
    if (!this.#sawRoot && fault.startsWith("text data outside")) {
      this.refuse("it starts with text that is not XML", 1);
    }
    this.refuse(`it is not well-formed XML (${fault})`);
  }

  /** Unlike saxes, allows references to any character: `&#27;`, or each half of a surrogate pair. */
  #expand(name: string): string {
    const predefined = PREDEFINED.get(name);
    if (predefined) return predefined;
    const code = /^#(?:\d+|x[\da-f]+)$/i.test(name) ? Number(name.replace("#", "0")) : Number.NaN;
    return code <= 0x10ffff ? String.fromCodePoint(code) : this.#refuseEntity(name);
  }

  #refuseEntity(name: string): never {
    // After a bare "&", saxes reads on to the next ";", which can be many lines later.
    const startLine = this.#parser.line - (name.split("\n").length - 1);
    const cause = /^[\w.:-]+$/.test(name)
      ? "it uses an entity that XML does not predefine, and DTD entities are never expanded"
      : 'a bare "&" must be written as "&amp;"';
    this.refuse(cause, startLine);
  }
}
