import { createStyle, type Style } from "../render/style.ts";

/** Standard output or error. If the reader goes away, the work goes on without it. */
export class Output {
  readonly style: Style;
  readonly isTerminal: boolean;
  readonly #stream: NodeJS.WriteStream;
  #isClosed = false;
  #isAtLineStart = true;

  /** `colour` is the user's explicit choice, if there is one. */
  constructor(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv, colour: boolean | undefined) {
    this.#stream = stream;
    this.isTerminal = stream.isTTY === true && env.TERM !== "dumb";
    const columns = this.isTerminal && stream.columns > 0 ? stream.columns : undefined;
    this.style = createStyle(colour ?? wantsColour(env, this.isTerminal), columns);
    stream.on("error", () => {
      this.#isClosed = true;
    });
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  write(data: string | Uint8Array): void {
    void this.stream(data);
  }

  /** Starts on a line of its own, whatever a check has left unfinished. */
  line(text: string): void {
    this.endLine();
    this.write(`${text}\n`);
  }

  endLine(): void {
    if (!this.#isAtLineStart) this.write("\n");
  }

  /** Returns a promise while the reader is behind, so that memory stays flat. */
  stream(data: string | Uint8Array): Promise<void> | undefined {
    if (this.#isClosed || data.length === 0) return undefined;
    this.#isAtLineStart = typeof data === "string" ? data.endsWith("\n") : data.at(-1) === 0x0a;
    let onWritten = (): void => {};
    const hasRoom = this.#stream.write(data, () => onWritten());
    if (hasRoom) return undefined;
    return new Promise((resolve) => {
      onWritten = resolve;
    });
  }

  /** For escapes that leave the cursor at the start of a line. */
  control(sequence: string): void {
    if (!this.#isClosed) this.#stream.write(sequence);
  }
}

function wantsColour(env: NodeJS.ProcessEnv, isTerminal: boolean): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0" && env.FORCE_COLOR !== "false";
  return isTerminal;
}
