import { Summary } from "../../../test-results/summary.ts";
import type { TestOutcome } from "../../../test-results/test-list.ts";

const TOTALS = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const RESULT =
  /^ *(?:\d+\/\d+ )?Test +#\d+: (.{0,1000}?\S) \.*(?: {3}|\*{3}) *(\S.{0,200}?)(?<! ) +[\d.]+ sec$/;
const ENTRY = /^\s+\d+ - (.+) \(([^()]+)\)(?: +\S.*)?$/;

export class CtestSummary extends Summary {
  protected readonly runner = "ctest";
  #list: "failed" | "not-run" | undefined;
  /** With `--repeat`, a test has a result for each try. */
  readonly #outcomes = new Map<string, TestOutcome>();

  line(text: string): void {
    const [, failed = "0", total] = TOTALS.exec(text) ?? [];
    const [, name, status] = (text.endsWith(" sec") && RESULT.exec(text)) || [];
    if (name && status) {
      this.#takeResult(name, status);
    } else if (total) {
      for (const [name, outcome] of this.#outcomes) this.list({ name, file: "", outcome });
      this.#outcomes.clear();
      this.reachedTotals();
      this.tally.count("passed", Number(total) - Number(failed));
      this.tally.count("failed", Number(failed));
    } else if (text === "No tests were found!!!") {
      this.reachedTotals();
    } else if (text === "The following tests FAILED:") {
      this.#list = "failed";
    } else if (text === "The following tests did not run:") {
      this.#list = "not-run";
    } else if (this.#list) {
      this.#readEntry(text);
    }
  }

  #takeResult(name: string, status: string): void {
    if (status === "Passed") {
      this.#outcomes.set(name, this.#outcomes.get(name) === "failed" ? "flaky" : "passed");
    } else {
      this.#outcomes.set(name, /Skipped|Disabled/.test(status) ? "skipped" : "failed");
    }
  }

  #readEntry(text: string): void {
    const [, name, reason] = ENTRY.exec(text) ?? [];
    if (!name) {
      this.#list = undefined;
    } else if (this.#list === "failed") {
      this.describe(name, reason ?? "", { name, file: "" });
    } else {
      this.tally.count("skipped");
      // The totals count a skipped test as passed, and leave a disabled one out.
      if (reason !== "Disabled") this.tally.retract("passed");
    }
  }
}
