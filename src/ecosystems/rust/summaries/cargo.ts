import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["measured", "passed"],
  ["failed", "failed"],
  ["ignored", "skipped"],
]);

export class CargoSummary extends Summary {
  #afterPanic = false;

  line(text: string): void {
    const totals = /^test result: (?:ok|FAILED)\. (\d+ passed; .+)/.exec(text)?.[1];
    const failure = /^---- (.+) stdout ----$/.exec(text)?.[1];
    if (totals) this.countList(totals, OUTCOMES);
    else if (failure) this.startFailure(failure);
    else if (this.#afterPanic || text.startsWith("Error: ")) this.addMessage(text);
    this.#afterPanic = text.startsWith("thread '") && text.includes(" panicked at ");
  }
}
