import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { TapReader } from "../../../test-results/tap.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
  ["todo", "skipped"],
]);

/** node-tap counts assertions. Before version 18 it prints no totals, so its TAP is counted. */
export class NodeTapSummary extends Summary {
  protected readonly runner = "node-tap";
  readonly #cwd: string;
  #tap: TapReader | undefined;
  #totals: string | undefined;

  constructor(cwd: string) {
    super();
    this.#cwd = cwd;
  }

  line(text: string): void {
    if (/^TAP version 1[34]$/.test(text)) this.#tap = new TapReader(this.#cwd);
    else if (text.startsWith("# { total: ")) this.#totals = text;
    else if (/^# time=[\d.]+m?s$/.test(text)) this.#endRun();
    else this.#tap?.line(text, 1);
  }

  #endRun(): void {
    const read = this.#tap?.end().tally;
    if (this.#totals !== undefined) {
      for (const [, word = "", amount] of this.#totals.matchAll(/\b(\w+): (\d+)/g)) {
        const outcome = OUTCOMES.get(word);
        if (outcome) this.tally.count(outcome, Number(amount));
      }
      for (const { name, message, test } of read?.failures ?? [])
        this.describe(name, message, test);
      if (read) this.pending = read.tests;
    } else if (read) {
      this.tally.add(read);
    }
    if (read || this.#totals !== undefined) this.reachedTotals();
    this.#tap = undefined;
    this.#totals = undefined;
  }
}
