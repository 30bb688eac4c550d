import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["expected fail", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
  ["todo", "skipped"],
]);

export class VitestSummary extends Summary {
  #failedFiles = 0;
  #afterTotals = false;

  line(text: string): void {
    const [, label, value = ""] = /^ *(Test Files|Tests|Errors|FAIL) {2}(.+)/.exec(text) ?? [];
    if (label === "FAIL") {
      this.startFailure(value.trim().replace(/ \[ \S+ \]$/, ""));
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
      this.found = true;
    } else {
      this.#afterTotals &&= text.startsWith("Type Errors");
      this.addMessage(text);
    }
  }
}
