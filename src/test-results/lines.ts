import { KEPT_CHARACTERS } from "./tally.ts";

/** Cuts a text that arrives in pieces into numbered lines, keeping only the start of a long one. */
export class LineSplitter {
  readonly #onLine: (line: string, number: number) => void;
  #partial = "";
  #number = 0;
  #afterCarriageReturn = false;

  constructor(onLine: (line: string, number: number) => void) {
    this.#onLine = onLine;
  }

  write(text: string): void {
    if (text === "") return;
    const rest = this.#afterCarriageReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.#afterCarriageReturn = text.endsWith("\r");
    const pieces = rest.split(rest.includes("\r") ? /\r\n?|\n/ : "\n");
    const unfinished = pieces.pop() ?? "";
    for (const piece of pieces) {
      this.#append(piece);
      this.#emit();
    }
    this.#append(unfinished);
  }

  end(): void {
    if (this.#partial !== "") this.#emit();
  }

  #append(piece: string): void {
    this.#partial += piece.slice(0, KEPT_CHARACTERS - this.#partial.length);
  }

  #emit(): void {
    const line = this.#partial;
    this.#partial = "";
    this.#onLine(line, ++this.#number);
  }
}
