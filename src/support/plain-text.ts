// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal sequences are made of them
import { StringDecoder } from "node:string_decoder";

// Every form is bounded and ends at a line break, so a stray ESC cannot hide the text after it.
const SEQUENCE =
  /\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-2AB]|[78])/g;
const UNFINISHED = /\x1b(?:\[[0-?]{0,64}[ -/]?|\][^\x07\x1b\n]{0,2048}\x1b?|[()])?$/;
const LONGEST_UNFINISHED = 2051;

/** Removes colour codes, cursor moves and link targets, and reads CRLF as LF. */
export function plainText(text: string): string {
  return text.replace(SEQUENCE, "").replaceAll("\r\n", "\n");
}

/** `plainText` for a stream of bytes: the result is the same wherever the chunks are cut. */
export class PlainTextDecoder {
  readonly #decoder = new StringDecoder("utf8");
  #unfinished = "";
  #carriageReturn = "";

  write(chunk: Buffer): string {
    const text = this.#unfinished + this.#decoder.write(chunk);
    this.#unfinished = UNFINISHED.exec(text.slice(-LONGEST_UNFINISHED))?.[0] ?? "";
    const finished = text.slice(0, text.length - this.#unfinished.length);
    const colourless = this.#carriageReturn + finished.replace(SEQUENCE, "");
    this.#carriageReturn = colourless.endsWith("\r") ? "\r" : "";
    const decided = this.#carriageReturn ? colourless.slice(0, -1) : colourless;
    return decided.replaceAll("\r\n", "\n");
  }

  end(): string {
    return this.#carriageReturn + this.#unfinished + this.#decoder.end();
  }
}
