import { type LineReader, type Outcome, type Reading, Tally } from "./tally.ts";
import type { TestFailure } from "./types.ts";

/** Reads one runner's output. It sees every line, whichever program printed it. */
export abstract class Summary implements LineReader {
  protected readonly tally = new Tally();
  /** Whether the runner has given its count, even a count of none. */
  protected found = false;
  #awaitingMessage: TestFailure | undefined;

  abstract line(text: string): void;

  end(): Reading {
    if (!this.found) return {};
    // Lines that merely looked like failures are not shown unless the runner counted one.
    if (this.tally.broken === 0) this.tally.failures.length = 0;
    return { tally: this.tally };
  }

  /** Counts a list such as "1 failed, 2 passed", leaving out the words that `outcomes` lacks. */
  protected countList(list: string, outcomes: ReadonlyMap<string, Outcome>): void {
    this.found = true;
    for (const [, amount, words = ""] of list.matchAll(/\b(\d+) ([a-z]+(?: [a-z]+)?)/g)) {
      const outcome = outcomes.get(words);
      if (outcome) this.tally.count(outcome, Number(amount));
    }
  }

  /** Names a failure whose message is the next line of text given to `addMessage`. */
  protected startFailure(name: string): void {
    const isRepeat = this.tally.failures.some((failure) => failure.name === name);
    this.#awaitingMessage = isRepeat ? undefined : this.tally.describe(name);
  }

  protected addMessage(text: string): void {
    const failure = this.#awaitingMessage;
    if (!failure || text === "") return;
    // "Expected values to be equal:" says little without the line after it.
    const continues = failure.message === "" && text.endsWith(":");
    failure.message += `${text}\n`;
    if (!continues) this.#awaitingMessage = undefined;
  }
}
