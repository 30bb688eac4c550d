import { Summary } from "../../../test-results/summary.ts";
import type { TestOutcome } from "../../../test-results/test-list.ts";

const RESULT =
  /^(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.+?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;
/** On a terminal or with colours, bun prints marks in place of words. */
const OUTCOMES = new Map<string, TestOutcome>([
  ["(pass)", "passed"],
  ["✓", "passed"],
  ["(fail)", "failed"],
  ["✗", "failed"],
]);

export class BunSummary extends Summary {
  protected readonly runner = "bun";
  #isRunning = false;
  /** A long run ends with a second list of its skips and failures. */
  #isRepeating = false;
  #file = "";
  /** It comes before the result of its test. */
  #error = "";
  readonly #totals = new Map<string, number>();

  line(text: string): void {
    if (text.startsWith("bun test v")) {
      this.#isRunning = true;
      this.#isRepeating = false;
    }
    if (!this.#isRunning) return;
    const [, amount, word] = /^ *(\d+) (pass|fail|skip|todo|error)s?$/.exec(text) ?? [];
    const file = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(text)?.[1];
    if (word) this.#totals.set(word, Number(amount));
    else if (file) this.#file = file;
    else if (/^Ran \d+ tests? across \d+ files?\./.test(text)) this.#countTotals();
    else if (/^\d+ tests? (?:failed|skipped|todo):$/.test(text)) this.#isRepeating = true;
    else if (/^(?:error|\w*Error): /.test(text)) this.#error ||= text;
    else if (!this.#isRepeating) this.#readResult(text);
  }

  #readResult(text: string): void {
    const [, mark = "", name] = RESULT.exec(text) ?? [];
    if (!name) return;
    const test = { name, file: this.#file, outcome: OUTCOMES.get(mark) ?? "skipped" };
    this.list(test);
    if (test.outcome === "failed") this.describe(name, this.#error, test);
    this.#error = "";
  }

  #countTotals(): void {
    const total = (word: string): number => this.#totals.get(word) ?? 0;
    // A file that cannot be loaded is both an error and a failure to bun.
    this.tally.count("passed", total("pass"));
    this.tally.count("failed", total("fail"));
    this.tally.count("errored", total("error") - total("fail"));
    this.tally.count("skipped", total("skip") + total("todo"));
    this.#totals.clear();
    this.#isRunning = false;
    this.reachedTotals();
  }
}
