import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, type NamedTest, type TestOutcome } from "../../../test-results/test-list.ts";

export const NEXTEST_START = /^ +Starting \d+ tests? across \d+ binar/;
export const NEXTEST_TOTALS = /^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.+)/;
const RESULT = /^ *(?:TRY (\d+) )?([A-Z][A-Z+ -]*?) \[[ \d.s]+\] (?:\([^)]*\) )?(\S+) +(\S.*)/;

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["failed", "failed"],
  ["exec failed", "errored"],
  ["timed out", "errored"],
  ["skipped", "skipped"],
]);
/** Any other status, such as `TIMEOUT` or `SIGSEGV`, is a failure. */
const STATUSES = new Map<string, TestOutcome>([
  ["PASS", "passed"],
  ["LEAK", "passed"],
  ["SKIP", "skipped"],
]);
const NO_RESULT = /^(?:START|SLOW|TERMINATING|RETRY|DELAY|SETUP)/;

export class NextestSummary extends Summary {
  protected readonly runner = "nextest";
  /** After the totals, the failures are listed once more. */
  #isRunning = false;
  #afterPanic = false;

  line(text: string): void {
    this.#isRunning ||= NEXTEST_START.test(text);
    if (!this.#isRunning) return;
    const totals = NEXTEST_TOTALS.exec(text)?.[1];
    const [, attempt = "1", status = "", file = "", name] = RESULT.exec(text) ?? [];
    if (totals) {
      // As in "4 passed (1 slow, 1 flaky)".
      this.countList(totals.replace(/ \([^()]*\)/g, ""), OUTCOMES);
      this.#isRunning = false;
    } else if (name && !NO_RESULT.test(status)) {
      this.#takeResult({ name, file, outcome: STATUSES.get(status) ?? "failed" }, attempt !== "1");
    } else if (this.#afterPanic) {
      this.addMessage(text.trim());
    }
    this.#afterPanic = /^ *thread '.* panicked at /.test(text);
  }

  #takeResult(test: NamedTest, isRetry: boolean): void {
    const label = `${test.file} ${test.name}`;
    if (test.outcome === "failed") this.startFailure(label, test);
    if (!isRetry) {
      this.list(test);
    } else if (test.outcome === "passed") {
      this.pending.amend(having(test, "flaky"));
      this.tally.failures = this.tally.failures.filter(({ name }) => name !== label);
    }
  }
}
