import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import type { TestOutcome } from "../../../test-results/test-list.ts";

const TOTAL = /^(Ok|Expected Fail|Fail|Unexpected Pass|Skipped|Ignored|Timeout): +(\d+)$/;
const OUTCOMES = new Map<string, Outcome>([
  ["Ok", "passed"],
  ["Expected Fail", "passed"],
  ["Fail", "failed"],
  ["Unexpected Pass", "failed"],
  ["Timeout", "errored"],
]);
const RESULT =
  /^ *\d+\/\d+ (.+?)(?<! ) +(OK|EXPECTEDFAIL|SKIP|IGNORED|FAIL|UNEXPECTEDPASS|ERROR|TIMEOUT|INTERRUPT) +[\d.]+s(?: +(.*))?$/;
const STATUSES = new Map<string, TestOutcome>([
  ["OK", "passed"],
  ["EXPECTEDFAIL", "passed"],
  ["SKIP", "skipped"],
  ["IGNORED", "skipped"],
]);

export class MesonSummary extends Summary {
  protected readonly runner = "meson";
  /** The totals start with `Ok:`. Words such as `Skipped:` are too common to count without it. */
  #isInTotals = false;
  #isRepeating = false;

  line(text: string): void {
    const [, word, amount] = TOTAL.exec(text) ?? [];
    this.#isInTotals = word === "Ok" || (this.#isInTotals && word !== undefined);
    if (word && this.#isInTotals) {
      this.tally.count(OUTCOMES.get(word) ?? "skipped", Number(amount));
      this.#isRepeating = false;
      this.reachedTotals();
    } else if (text === "No tests defined." || text === "No suitable tests defined.") {
      this.reachedTotals();
    } else if (text === "Summary of Failures:") {
      this.#isRepeating = true;
    } else if (!this.#isRepeating) {
      this.#readResult(text);
    }
  }

  #readResult(text: string): void {
    const [, name, status = "", detail] = RESULT.exec(text) ?? [];
    if (!name) return;
    const test = { name, file: "", outcome: STATUSES.get(status) ?? "failed" };
    this.list(test);
    if (test.outcome === "failed") this.describe(name, detail ?? status, test);
  }
}
