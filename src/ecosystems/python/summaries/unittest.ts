import { pythonTestId } from "../../../test-results/python-ids.ts";
import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, type NamedTest, type TestId } from "../../../test-results/test-list.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["failures", "failed"],
  ["unexpected successes", "failed"],
  ["errors", "errored"],
  ["skipped", "skipped"],
  ["expected failures", "skipped"],
]);

/** `test_sum (shop.Cart.test_sum)`, which lacks the last part before Python 3.11. */
const TEST = /^(\w+) \(([\w.]+)\)/;
/** Before Python 3.11, a test with failing subtests leaves its line open for the next test. */
const STARTED = /(?:^|(?<= \.\.\. ))(\w+) \(([^\d\W][\w.]*)\)(?= \.\.\.|$)/g;
const SKIPPED = /^(?=.*skipped ['"]).*['"]$|expected failure$/s;
const ENDED = /(?:^| \.\.\. )(?:ok|FAIL|ERROR|unexpected success)$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)$/;

export class UnittestSummary extends Summary {
  protected readonly runner = "unittest";
  /** From the "Ran" line, until the verdict that follows it. */
  #ran: number | undefined;
  #afterRule = false;
  #inTraceback = false;
  /** With `-v`, the test whose result is still to come. What it prints comes first. */
  #running: TestId | undefined;
  /** The full stops of the progress line, which stand for passes. */
  #dots = 0;
  #skippedSubtests = 0;

  override dropPending(): void {
    super.dropPending();
    this.#running = undefined;
    this.#dots = 0;
    this.#skippedSubtests = 0;
  }

  line(text: string): void {
    const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(text);
    const failure = this.#afterRule
      ? /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)/.exec(text)?.[1]
      : undefined;
    this.#afterRule = text.startsWith("======");
    if (ran) {
      this.#endTest("passed");
      this.#ran = Number(ran[1]);
    } else if (this.#ran !== undefined) {
      this.#readVerdict(text, this.#ran);
    } else if (failure) {
      this.#readFailure(failure);
    } else if (text === "Traceback (most recent call last):") {
      this.#inTraceback = true;
    } else if (this.#inTraceback && !text.startsWith(" ")) {
      this.#inTraceback = false;
      this.addMessage(text);
    } else if (/^[.sxuFE]+$/.test(text)) {
      this.#dots += text.split(".").length - 1;
    } else {
      this.#readVerbose(text);
    }
  }

  #readVerbose(text: string): void {
    for (const [, method = "", owner = ""] of text.includes(" (") ? text.matchAll(STARTED) : []) {
      this.#endTest("passed");
      this.#running = idOf(method, owner);
      // A fixture that fails is no test, and one that skips stands for the tests of its class.
      if (FIXTURE.test(method) && !SKIPPED.test(text)) this.#running = undefined;
    }
    if (!this.#running) return;
    if (!SKIPPED.test(text)) {
      if (ENDED.test(text)) this.#endTest("passed");
    } else if (text.startsWith("  ") && TEST.test(text.trimStart())) {
      this.#skippedSubtests += 1;
    } else {
      this.#endTest("skipped");
    }
  }

  /** A failure is listed as a pass at first: the report that follows the results amends it. */
  #endTest(outcome: NamedTest["outcome"]): void {
    if (this.#running) this.list(having(this.#running, outcome));
    this.#running = undefined;
  }

  #readFailure(title: string): void {
    const [, method, owner] = TEST.exec(title) ?? [];
    const test = method && owner && !FIXTURE.test(method) ? idOf(method, owner) : undefined;
    if (test) this.pending.amend(having(test, "failed"));
    this.startFailure(title, test);
  }

  #readVerdict(text: string, ran: number): void {
    const verdict = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.+)\))?$/.exec(text);
    if (!verdict) return;
    const before = this.tally.counts.total;
    for (const entry of verdict[1]?.split(", ") ?? []) {
      const [words = "", amount] = entry.split("=");
      const outcome = OUTCOMES.get(words);
      if (outcome) this.tally.count(outcome, Number(amount));
    }
    // The verdict counts subtests and class fixtures, which "Ran" does not, so subtracting it can
    // leave too few passes. The progress line or the list of `-v` shows the others.
    let seen = this.pending.isEmpty ? this.#dots : 0;
    for (const { outcome } of this.pending) seen += Number(outcome === "passed");
    this.tally.count(
      "passed",
      Math.max(ran - (this.tally.counts.total - before), Math.min(seen, ran)),
    );
    // A skipped test and a skipped class print just what one test with two skipped subtests does.
    if (this.pending.isEmpty && seen < ran && text.includes("skipped="))
      this.tally.mayHideSubtests = true;
    this.tally.nonTests.skipped += this.#skippedSubtests;
    this.reachedTotals();
    this.#ran = undefined;
  }
}

/** Undefined for a module that could not be imported, which unittest runs as a test that fails. */
function idOf(method: string, owner: string): TestId | undefined {
  if (owner.startsWith("unittest.loader._FailedTest")) return undefined;
  if (FIXTURE.test(method)) return pythonTestId(owner, "");
  const hasMethod = owner.endsWith(`.${method}`);
  return pythonTestId(hasMethod ? owner.slice(0, -method.length - 1) : owner, method);
}
