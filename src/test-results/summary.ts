import { isFailureOutsideTests } from "./not-tests.ts";
import { type Failure, type LineReader, type Outcome, type Reading, Tally } from "./tally.ts";
import { type NamedTest, type TestId, TestList } from "./test-list.ts";

/** Reads one runner's output. It sees every line, whichever program printed it. */
export abstract class Summary implements LineReader {
  /** Called when the runner has given its totals. */
  onTotals: (() => void) | undefined;
  /** Its key among the commands that rerun a test. */
  protected abstract readonly runner: string;
  protected readonly tally = new Tally();
  /** Lines that look like results. They are this runner's only if its totals come next. */
  protected pending = new TestList();
  /** Whether the runner has given its count, even a count of none. */
  #found = false;
  #awaitingMessage: Failure | undefined;

  abstract line(text: string): void;

  /** Gets the lines that `line` does not. */
  blankLine(): void {}

  /** Mocha, Jest, AVA and node:test all print "✔ name", and one command can start several. */
  dropPending(): void {
    if (!this.pending.isEmpty) this.pending = new TestList();
  }

  end(): Reading {
    if (!this.#found) return {};
    // Lines that merely looked like failures are not shown unless the runner counted one.
    if (this.tally.broken === 0) this.tally.failures.length = 0;
    return { tally: this.tally };
  }

  protected list(test: NamedTest): void {
    if (test.outcome !== "failed" || !isFailureOutsideTests(test)) this.pending.add(test);
  }

  /** Call at the runner's totals, or where it says that it found no test. */
  protected reachedTotals(): void {
    this.#found = true;
    this.tally.tests.addAll(this.pending);
    this.pending = new TestList();
    this.onTotals?.();
  }

  /** Counts a list such as "1 failed, 2 passed", leaving out the words that `outcomes` lacks. */
  protected countList(list: string, outcomes: ReadonlyMap<string, Outcome>): void {
    this.reachedTotals();
    for (const [, amount, words = ""] of list.matchAll(/\b(\d+) ([a-z]+(?: [a-z]+)?)/g)) {
      const outcome = outcomes.get(words);
      if (outcome) this.tally.count(outcome, Number(amount));
    }
  }

  /** Names a failure whose message is the next line of text given to `addMessage`. */
  protected startFailure(name: string, test?: TestId): void {
    const isRepeat = this.tally.failures.some((failure) => failure.name === name);
    this.#awaitingMessage = isRepeat ? undefined : this.describe(name, "", test);
  }

  protected describe(name: string, message: string, test?: TestId): Failure {
    return this.tally.describe(name, message, { test, runner: this.runner });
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
