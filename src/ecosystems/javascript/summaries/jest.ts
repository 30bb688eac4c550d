import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
  ["todo", "skipped"],
]);

export class JestSummary extends Summary {
  #failedFiles = 0;
  /** The file whose results are being printed, if it failed. */
  #failingFile: string | undefined;

  line(text: string): void {
    const [, label, value = ""] = /^ ?(Test Suites:|Tests:|FAIL|PASS| ●) +(.+)/.exec(text) ?? [];
    if (label === "FAIL" || label === "PASS") {
      this.#failingFile = label === "FAIL" ? value.replace(/ \(\d[^()]*\)$/, "") : undefined;
    } else if (label === " ●") {
      if (this.#failingFile && value !== "Console")
        this.startFailure(`${this.#failingFile} › ${value}`);
    } else if (label === "Test Suites:") {
      this.#failedFiles = Number(/^(\d+) failed/.exec(value)?.[1] ?? 0);
    } else if (label === "Tests:" && /^(?:\d+ \w+, )*\d+ total$/.test(value)) {
      const before = this.tally.broken;
      this.countList(value, OUTCOMES);
      // A file that cannot be loaded fails without any test of it failing.
      this.tally.count("errored", this.#failedFiles - (this.tally.broken - before));
      this.#failedFiles = 0;
    } else if (text === "No tests found, exiting with code 0") {
      this.found = true;
    } else {
      this.addMessage(text);
    }
  }
}
