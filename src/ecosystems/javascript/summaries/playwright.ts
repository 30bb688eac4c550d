import { Summary } from "../../../test-results/summary.ts";
import type { Outcome, Reading } from "../../../test-results/tally.ts";
import { having, NESTING, type TestId } from "../../../test-results/test-list.ts";

const TOTAL =
  /^ {2}(\d+) (passed|failed|flaky|skipped|did not run|interrupted|errors? w[a-z ]+)(?: \(\d[\w.]+\))?$/;
const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["flaky", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
  ["did not run", "skipped"],
]);
const RESULT = /^ {2}(✓|✘|ok|x|-) +\d+ (.+?)( \(retry #\d+\))?(?: \([\d.]+(?:ms|s|m|h)\))?$/;
/** A lookahead never backtracks, so the first `] › ` ends the project's name. */
const TITLE = /^(?=(\[.+?\] › |))\1(.+?):\d+:\d+ › (.+?)(?: ─+)?$/s;

export class PlaywrightSummary extends Summary {
  protected readonly runner = "playwright";
  #isRunning = false;
  /** The total whose tests are being listed. */
  #listing: string | undefined;

  override blankLine(): void {
    if (this.#listing !== undefined) this.#endRun();
  }

  line(text: string): void {
    if (/^Running \d+ tests? using \d+ workers?/.test(text)) this.#isRunning = true;
    if (!this.#isRunning) return;
    const [, amount, word] = TOTAL.exec(text) ?? [];
    const [, mark, title = "", retry] = RESULT.exec(text) ?? [];
    const failure = idOf(/^ {2}\d+\) (.+)/.exec(text)?.[1] ?? "");
    if (word) {
      this.tally.count(OUTCOMES.get(word) ?? "errored", Number(amount));
      this.#listing = word;
    } else if (this.#listing !== undefined) {
      this.#readListed(text);
    } else if (mark) {
      // A cross can be an expected failure or a first try, so the closing lists say which failed.
      const test = idOf(title);
      if (test && !retry) this.list(having(test, mark === "-" ? "skipped" : "passed"));
    } else if (failure) {
      this.startFailure(labelOf(failure), failure);
    } else {
      this.addMessage(text.trim());
    }
  }

  override end(): Reading {
    this.blankLine();
    return super.end();
  }

  #readListed(text: string): void {
    const test = text.startsWith("    ") ? idOf(text.trim()) : undefined;
    if (!test) {
      if (!text.startsWith(" ")) this.#endRun();
    } else if (this.#listing === "flaky") {
      this.pending.amend(having(test, "flaky"));
      this.tally.failures = this.tally.failures.filter(({ name }) => name !== labelOf(test));
    } else {
      this.pending.amend(having(test, "failed"));
    }
  }

  #endRun(): void {
    this.#isRunning = false;
    this.#listing = undefined;
    this.reachedTotals();
  }
}

/** From `[chromium] › cart.spec.ts:2:27 › cart › adds`, without the place, which edits move. */
function idOf(title: string): TestId | undefined {
  const [, project = "", file, titles] = TITLE.exec(title) ?? [];
  return file ? { name: `${project}${titles}`.replaceAll(" › ", NESTING), file } : undefined;
}

function labelOf({ file, name }: TestId): string {
  return file + NESTING + name;
}
