import { Summary } from "../../../test-results/summary.ts";
import { NESTING } from "../../../test-results/test-list.ts";

const FAILURE = /^ {3}FAIL {2}(?:(.+?) {2})?"(.*)"$/;
/** Other programs print "Total:" too, so only these four lines in a row count. */
const TOTALS = [/^ {2}Total: +(\d+)$/, /^ {2}Passed: +(\d+)$/, /^ {2}Skipped: +(\d+)$/];
const DURATION = /^ {2}Duration: +[\d.]+ms$/;

/** uvu names only the tests that fail. */
export class UvuSummary extends Summary {
  protected readonly runner = "uvu";
  #totals: number[] = [];

  line(text: string): void {
    const amount = TOTALS[this.#totals.length]?.exec(text)?.[1];
    if (amount !== undefined) return void this.#totals.push(Number(amount));
    if (this.#totals.length === TOTALS.length && DURATION.test(text)) this.#countTotals();
    this.#totals = [];

    const [, suite, name] = FAILURE.exec(text) ?? [];
    if (name === undefined) this.addMessage(text);
    else this.startFailure(suite ? `${suite}${NESTING}${name}` : name);
  }

  /** Its total leaves out the skipped tests. */
  #countTotals(): void {
    const [total = 0, passed = 0, skipped = 0] = this.#totals;
    this.tally.count("passed", passed);
    this.tally.count("failed", total - passed);
    this.tally.count("skipped", skipped);
    this.reachedTotals();
  }
}
