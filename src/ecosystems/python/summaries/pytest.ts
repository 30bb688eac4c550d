import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";

// An expected failure is a skip here because it is one in pytest's JUnit report.
const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["xpassed", "passed"],
  ["failed", "failed"],
  ["subtests failed", "failed"],
  ["error", "errored"],
  ["errors", "errored"],
  ["skipped", "skipped"],
  ["xfailed", "skipped"],
]);

const TOTALS =
  /^(?:=+ )?((?:no|\d+) [\w ,/()]+) in [\d.]+(?:s| seconds)(?: \([\w:, ]+\))?(?: =+)?$/;
/** With `-q` the line has no frame, so its first words must tell it from "3 files in 0.2s". */
const FIRST_TOTAL =
  /^(?:no tests (?:ran|collected)|[\d/]+ tests? collected|\d+ (?:x?passed|x?failed|skipped|deselected|warnings?|errors?)(?:,|$))/;

export class PytestSummary extends Summary {
  line(text: string): void {
    const totals = TOTALS.exec(text)?.[1];
    if (totals && FIRST_TOTAL.test(totals)) {
      this.countList(totals, OUTCOMES);
      return;
    }
    const failure = /^(?:FAILED|ERROR|SUBFAILED\S*) (\S+\.py\b.*)/.exec(text)?.[1];
    if (!failure) return;
    const [name = "", ...message] = failure.split(" - ");
    this.startFailure(name);
    this.addMessage(message.join(" - "));
  }
}
