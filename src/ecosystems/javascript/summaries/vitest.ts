import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, type TestId, type TestOutcome } from "../../../test-results/test-list.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["expected fail", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
  ["todo", "skipped"],
]);

const VERBOSE_RESULT = /^ ([✓×↓□]) (.+)/;
const AFTER_TITLE = /(?: \d+ms)?(?: \((?:retry|repeat) x\d+\)){0,2}(?: \d+ MB heap used)?$/;
const MARKS = new Map<string, TestOutcome>([
  ["✓", "passed"],
  ["×", "failed"],
  ["↓", "skipped"],
  ["□", "skipped"],
]);

export class VitestSummary extends Summary {
  protected readonly runner = "vitest";
  #failedFiles = 0;
  #afterTotals = false;

  line(text: string): void {
    const [, label, value = ""] = /^ *(Test Files|Tests|Errors|FAIL) {2}(.+)/.exec(text) ?? [];
    if (label === "FAIL") {
      const name = value.trim().replace(/ \[ \S+ \]$/, "");
      this.startFailure(name, idOf(name));
    } else if (label === "Test Files") {
      this.#failedFiles = Number(/^(\d+) failed/.exec(value)?.[1] ?? 0);
    } else if (label === "Tests" && /^(?:no tests|\d+ [\w |]+ \(\d+\))$/.test(value)) {
      const before = this.tally.broken;
      this.countList(value, OUTCOMES);
      // A file that cannot be loaded fails without any test of it failing.
      this.tally.count("errored", this.#failedFiles - (this.tally.broken - before));
      this.#failedFiles = 0;
      this.#afterTotals = true;
    } else if (label === "Errors" && this.#afterTotals) {
      this.tally.count("errored", Number(/^(\d+) errors?$/.exec(value)?.[1]));
    } else if (text === "No test files found, exiting with code 0") {
      this.reachedTotals();
    } else {
      this.#readVerboseResult(text);
      this.#afterTotals &&= text.startsWith("Type Errors");
      this.addMessage(text);
    }
  }

  #readVerboseResult(text: string): void {
    const [, mark = "", title = ""] = VERBOSE_RESULT.exec(text) ?? [];
    const outcome = MARKS.get(mark);
    const test = outcome && idOf(title.replace(AFTER_TITLE, ""));
    if (test) this.list(having(test, outcome));
  }
}

/** From `cart.test.js > cart > adds`, which starts with `|unit|` in a project of that name. */
function idOf(title: string): TestId | undefined {
  const [, file, name] = /^(?:\|[^|]+\| | ?\S+ {2})?(.+?)(?::\d+:\d+)? > (.+)/.exec(title) ?? [];
  return file && name ? { name, file } : undefined;
}
