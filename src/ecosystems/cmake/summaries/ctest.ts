import { Summary } from "../../../test-results/summary.ts";

const TOTALS = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const ENTRY = /^\s+\d+ - (.+) \(([^()]+)\)(?: +\S.*)?$/;

export class CtestSummary extends Summary {
  #list: "failed" | "not-run" | undefined;

  line(text: string): void {
    const [, failed = "0", total] = TOTALS.exec(text) ?? [];
    if (total) {
      this.found = true;
      this.tally.count("passed", Number(total) - Number(failed));
      this.tally.count("failed", Number(failed));
    } else if (text === "No tests were found!!!") {
      this.found = true;
    } else if (text === "The following tests FAILED:") {
      this.#list = "failed";
    } else if (text === "The following tests did not run:") {
      this.#list = "not-run";
    } else if (this.#list) {
      this.#readEntry(text);
    }
  }

  #readEntry(text: string): void {
    const [, name, reason] = ENTRY.exec(text) ?? [];
    if (!name) {
      this.#list = undefined;
    } else if (this.#list === "failed") {
      this.tally.describe(name, reason);
    } else {
      this.tally.count("skipped");
      // The totals count a skipped test as passed, and leave a disabled one out.
      if (reason !== "Disabled") this.tally.retractPasses(1);
    }
  }
}
