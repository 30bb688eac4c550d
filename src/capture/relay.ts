import type { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Receives output in order. The chunk is never reused, so it may be kept. A returned promise holds
 * back the next call, and the child with it, until the child has gone.
 */
export type OutputHandler = (chunk: Buffer) => void | Promise<void>;

/** More than any pipe holds, so it covers all that the child wrote before it exited. */
const READ_AHEAD_BYTES = 4 * 1024 * 1024;
/** How long to wait for the end of a pipe that a process outside the group may be holding. */
const HELD_PIPE_MS = 100;

/** Carries a child's output to a handler at the handler's pace. */
export class Relay {
  readonly #sources: readonly Readable[];
  readonly #handler: OutputHandler;
  readonly #onFailure: () => void;
  readonly #closed: Promise<unknown>;
  readonly #queue: Buffer[] = [];
  #queuedBytes = 0;
  #readAheadBytes = 0;
  /** Settles when the handler is ready for more. */
  #busy: Promise<void> | undefined;
  #failure: { readonly error: unknown } | undefined;

  constructor(sources: readonly Readable[], handler: OutputHandler, onFailure: () => void) {
    this.#sources = sources;
    this.#handler = handler;
    this.#onFailure = onFailure;
    this.#closed = Promise.all(sources.map((source) => this.#listen(source)));
  }

  /** Empties the pipes into memory, so that closing them need not wait for a slow handler. */
  readAhead(): void {
    this.#readAheadBytes = READ_AHEAD_BYTES;
    this.#flow();
  }

  /**
   * Closes the pipes and hands over the rest at once: a stalled reader must not keep the run from
   * being recorded. Throws what the handler or a pipe threw.
   */
  async finish(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const held = new Promise((resolve) => {
      timer = setTimeout(resolve, HELD_PIPE_MS);
    });
    // On a starved machine the timer can fire before the pipes have had their turn to be read.
    await Promise.race([this.#closed, held.then(() => nextTurn())]);
    clearTimeout(timer);
    for (const source of this.#sources) source.destroy();

    while (this.#queue.length > 0) this.#deliverNext();
    if (this.#failure) throw this.#failure.error;
  }

  #listen(source: Readable): Promise<void> {
    source.on("data", (chunk: Buffer) => {
      this.#queue.push(chunk);
      this.#queuedBytes += chunk.length;
      this.#flow();
    });
    source.on("error", (error) => this.#fail(error));
    return new Promise((resolve) => source.once("close", resolve));
  }

  #flow(): void {
    while (!this.#busy && this.#queue.length > 0) {
      this.#busy = this.#deliverNext()?.then(() => {
        this.#busy = undefined;
        this.#flow();
      });
    }
    const isFull = this.#queuedBytes > this.#readAheadBytes;
    for (const source of this.#sources) {
      if (isFull) source.pause();
      else source.resume();
    }
  }

  #deliverNext(): Promise<void> | undefined {
    const chunk = this.#queue.shift();
    this.#queuedBytes -= chunk?.length ?? 0;
    if (!chunk || this.#failure) return undefined;
    try {
      const pending = this.#handler(chunk);
      return pending instanceof Promise ? pending.catch((error) => this.#fail(error)) : undefined;
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.#onFailure();
  }
}
