import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { createStyle, type Style } from "../render/style.ts";

export type Stream = NodeJS.WriteStream & { fd: number };

/** Standard output or error. If it can take no more, the work goes on without it. */
export class Output {
  readonly style: Style;
  readonly isTerminal: boolean;
  readonly #stream: Stream;
  /** A file or a device, rather than a pipe or a terminal. */
  readonly #isFile: boolean;
  #isClosed = false;
  #isAtLineStart = true;
  #failure: unknown;

  /** `colour` is the user's explicit choice, if there is one. */
  constructor(stream: Stream, env: NodeJS.ProcessEnv, colour: boolean | undefined) {
    this.#stream = stream;
    this.#isFile = !(stream instanceof Socket);
    this.isTerminal = stream.isTTY === true && env.TERM !== "dumb";
    const columns = this.isTerminal && stream.columns > 0 ? stream.columns : undefined;
    this.style = createStyle(colour ?? wantsColour(env, this.isTerminal), columns);
    stream.on("error", (error) => this.#close(error));
  }

  /** Why output was lost, if any was. A reader that leaves early, as `head` does, is no failure. */
  get failure(): unknown {
    return this.#failure;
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
    if (this.#isFile) return void this.#writeToFile(data);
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

  /** Node's own stream overlooks a short write, and so cuts a report where the disk fills up. */
  #writeToFile(data: string | Uint8Array): void {
    try {
      writeFileSync(this.#stream.fd, data);
    } catch (error) {
      this.#close(error);
    }
  }

  #close(error: unknown): void {
    this.#isClosed = true;
    if (this.#isFile) this.#failure ??= error;
  }
}

function wantsColour(env: NodeJS.ProcessEnv, isTerminal: boolean): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0" && env.FORCE_COLOR !== "false";
  return isTerminal;
}
