import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import type { TestOutcome } from "../../../test-results/test-list.ts";

/** A project's totals from VSTest, and the whole run's from the terminal logger. */
const ONE_LINE = /^(?:(?:Passed|Failed|Skipped)! +- (?=Failed:)|Test summary: (?=total:))(.+)/;
/** Above a total a line: VSTest with `verbosity=normal`, and Microsoft.Testing.Platform. */
const HEADING = /^(?:Total tests: \d+$|Test run summary: )/;
const TOTAL = /\b(passed|succeeded|failed|skipped): +(\d+)/gi;
const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["succeeded", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
]);
const RESULT =
  /^(?: {2}(Passed|Failed|Skipped)|(passed|failed|skipped)) (.+?)(?: \[[^[\]]*\d m?s\]| \(\d[\dhms ]*s\))?$/;

export class DotnetSummary extends Summary {
  protected readonly runner = "dotnet";
  #isInTotals = false;
  /** Its results are ordinary words, so they are read only once it has announced a run. */
  #isRunning = false;

  override blankLine(): void {
    this.#isInTotals = false;
  }

  line(text: string): void {
    const totals = ONE_LINE.exec(text)?.[1];
    this.#isInTotals = HEADING.test(text) || (this.#isInTotals && text.startsWith(" "));
    this.#isRunning ||= /^(?:Test run for|Running tests from|Starting test execution)/.test(text);
    if (totals || (this.#isInTotals && text.startsWith(" "))) {
      this.#count(totals ?? text);
    } else if (/^No test (?:is available in|matches the given testcase filter)/.test(text)) {
      this.reachedTotals();
    } else if (this.#isRunning) {
      this.#readResult(text);
    }
  }

  #count(text: string): void {
    for (const [, word = "", amount] of text.matchAll(TOTAL)) {
      this.tally.count(OUTCOMES.get(word.toLowerCase()) ?? "errored", Number(amount));
      this.reachedTotals();
    }
  }

  #readResult(text: string): void {
    const [, capitalised, word = capitalised, name] = RESULT.exec(text) ?? [];
    if (!word || !name) {
      if (text !== "  Error Message:") this.addMessage(text.trim());
      return;
    }
    const test = { name, file: "", outcome: word.toLowerCase() as TestOutcome };
    this.list(test);
    if (test.outcome === "failed") this.startFailure(name, test);
  }
}
