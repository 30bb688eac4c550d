import { Summary } from "../../../test-results/summary.ts";

const LEVEL = /^(?:[\d:.]+ )?\[(?:INFO|WARN|WARNING|ERROR)\] /;
/** A module's totals. The line for each class goes on with "Time elapsed". */
const TOTALS =
  /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;

export class SurefireSummary extends Summary {
  protected readonly runner = "surefire";
  #listingFailures = false;

  line(text: string): void {
    const content = text.replace(LEVEL, "");
    const totals = TOTALS.exec(content);
    if (totals) {
      const [run = 0, failed = 0, errored = 0, skipped = 0] = totals.slice(1).map(Number);
      this.tally.count("passed", run - failed - errored - skipped);
      this.tally.count("failed", failed);
      this.tally.count("errored", errored);
      this.tally.count("skipped", skipped);
      this.reachedTotals();
      this.#listingFailures = false;
    } else if (content === "Failures:" || content === "Errors:" || content === "Flakes:") {
      this.#listingFailures = content !== "Flakes:";
    } else if (content === "No tests to run." || content === "Tests are skipped.") {
      this.reachedTotals();
    } else if (this.#listingFailures && text.includes("[ERROR] ")) {
      const [, name, message = ""] = /^ {2}(?:Run \d+: )?(\S+) ?(?:» )?(.*)/.exec(content) ?? [];
      if (!name) return;
      const [, file = "", method] = /^([\w.$]+)\.(\w+)(?:[:(>[]|$)/.exec(name) ?? [];
      this.startFailure(name, method ? { name: method, file } : undefined);
      this.addMessage(message);
    }
  }
}
