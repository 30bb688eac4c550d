import { clipped } from "../render/text.ts";
import type { Output } from "./output.ts";

const REDRAW_EVERY_MS = 100;
const MOST_LINES = 10;
const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/** The escapes that move the cursor up by `amount` lines, and clear from there down. */
export function eraseLines(amount: number): string {
  return `\r\x1b[${amount}A\x1b[J`;
}

/** Lines at the foot of a terminal that are redrawn in place. On a pipe it writes nothing. */
export class Progress {
  readonly #output: Output;
  readonly #lines = new Map<string, () => string>();
  #timer: NodeJS.Timeout | undefined;
  #linesDrawn = 0;
  #frame = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  show(key: string, line: () => string): void {
    if (!this.#output.isTerminal) return;
    this.#lines.set(key, line);
    this.#timer ??= setInterval(() => this.#draw(), REDRAW_EVERY_MS).unref();
  }

  hide(key: string): void {
    if (this.#lines.delete(key)) this.erase();
  }

  readonly showHashing = (done: number, total: number): void => {
    const share = total > 1 ? ` ${done} of ${total} files` : "";
    this.show("hashing", () => `hashing${share}`);
  };

  /** Call before writing anything else. The lines come back at the next redraw. */
  erase(): void {
    if (this.#linesDrawn > 0) this.#output.control(eraseLines(this.#linesDrawn));
    this.#linesDrawn = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#lines.clear();
    this.erase();
  }

  #draw(): void {
    const { style } = this.#output;
    const spinner = style.cyan(FRAMES.charAt(this.#frame++ % FRAMES.length));
    const lines = [...this.#lines.values()].slice(0, MOST_LINES);
    if (lines.length === 0) return;
    this.erase();
    this.#output.endLine();
    this.#output.control(
      lines.map((line) => `${spinner} ${clipped(line(), style.columns - 3)}\n`).join(""),
    );
    this.#linesDrawn = lines.length;
  }
}
