import { Summary } from "../../../test-results/summary.ts";
import { KEPT_CHARACTERS } from "../../../test-results/tally.ts";
import { MochaSpec } from "./mocha-spec.ts";

export class MochaSummary extends Summary {
  protected readonly runner = "mocha";
  #section: "results" | "totals" | "failures" = "results";
  /** A failure's title so far. It takes a line for each `describe`, and ends with a colon. */
  #title: string | undefined;
  #unlisted = 0;
  readonly #spec = new MochaSpec();

  override blankLine(): void {
    this.#spec.blankLine();
  }

  line(text: string): void {
    const passing = /^ *(\d+) passing(?: \(\d\w+\))?$/.exec(text);
    // The list of failures numbers them as the results do.
    const test = passing || this.#unlisted > 0 ? undefined : this.#spec.line(text);
    if (test) this.list(test);
    if (passing) {
      this.#unlisted = 0;
      this.reachedTotals();
      this.tally.count("passed", Number(passing[1]));
      this.#section = "totals";
    } else if (this.#section === "totals") {
      this.#readTotal(text);
    } else if (this.#section === "failures") {
      this.#readFailure(text);
    }
  }

  #readTotal(text: string): void {
    const [, amount, word] = /^ *(\d+) (pending|failing)$/.exec(text) ?? [];
    if (word === "pending") {
      this.tally.count("skipped", Number(amount));
    } else if (word === "failing") {
      this.tally.count("failed", Number(amount));
      this.#unlisted = Number(amount);
      this.#section = "failures";
    }
  }

  #readFailure(text: string): void {
    const start = this.#unlisted > 0 ? /^ {2}\d+\) (.+)/.exec(text)?.[1] : undefined;
    if (start === undefined && this.#title === undefined) {
      this.addMessage(text);
      return;
    }
    const title = start ?? `${this.#title} > ${text.trim()}`.slice(0, KEPT_CHARACTERS);
    this.#title = title.endsWith(":") ? undefined : title;
    if (this.#title !== undefined) return;
    const name = title.slice(0, -1);
    this.startFailure(name, { name, file: "" });
    this.#unlisted -= 1;
  }
}
