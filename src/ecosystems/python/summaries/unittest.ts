import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["failures", "failed"],
  ["unexpected successes", "failed"],
  ["errors", "errored"],
  ["skipped", "skipped"],
  ["expected failures", "skipped"],
]);

export class UnittestSummary extends Summary {
  /** From the "Ran" line, until the verdict that follows it. */
  #ran: number | undefined;
  #afterRule = false;
  #inTraceback = false;

  line(text: string): void {
    const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(text);
    const failure = this.#afterRule ? /^(?:FAIL|ERROR): (.+)/.exec(text)?.[1] : undefined;
    this.#afterRule = text.startsWith("======");
    if (ran) {
      this.#ran = Number(ran[1]);
    } else if (this.#ran !== undefined) {
      this.#readVerdict(text, this.#ran);
    } else if (failure) {
      this.startFailure(failure);
    } else if (text === "Traceback (most recent call last):") {
      this.#inTraceback = true;
    } else if (this.#inTraceback && !text.startsWith(" ")) {
      this.#inTraceback = false;
      this.addMessage(text);
    }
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
    this.tally.count("passed", ran - (this.tally.counts.total - before));
    this.found = true;
    this.#ran = undefined;
  }
}
