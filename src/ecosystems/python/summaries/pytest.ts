import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, NESTING, type TestId, type TestOutcome } from "../../../test-results/test-list.ts";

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

const VERBOSE_RESULT =
  /^(?=\S+\.\w+::)(.+?) (?:<- \S+ )?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)\b/;
/** pytest-xdist puts the word first. */
const WORKER_RESULT = /^\[gw\d+\] (?:\[[ \d%/]+\] )?([A-Z]+) (\S+::.+)/;
const WORDS = new Map<string, TestOutcome>([
  ["PASSED", "passed"],
  ["XPASS", "passed"],
  ["FAILED", "failed"],
  ["ERROR", "failed"],
  ["RERUN", "flaky"],
  ["SKIPPED", "skipped"],
  ["XFAIL", "skipped"],
]);

export class PytestSummary extends Summary {
  protected readonly runner = "pytest";
  /** A test has a further line for each retry, and one if its teardown fails. */
  readonly #retried = new Set<string>();
  #lastId = "";

  line(text: string): void {
    if (text.includes("::")) this.#readVerboseResult(text);
    const totals = TOTALS.exec(text)?.[1];
    if (totals && FIRST_TOTAL.test(totals)) {
      this.countList(totals, OUTCOMES);
      return;
    }
    const failure = /^(?:FAILED|ERROR|SUBFAILED\S*) (\S+\.py\b.*)/.exec(text)?.[1];
    if (!failure) return;
    const [name = "", ...message] = failure.split(" - ");
    const test = name.includes("::") ? idOf(name) : undefined;
    if (test) this.pending.amend(having(test, "failed"));
    this.startFailure(name, test);
    this.addMessage(message.join(" - "));
  }

  #readVerboseResult(text: string): void {
    const worker = WORKER_RESULT.exec(text);
    const [, id = worker?.[2], word = worker?.[1]] = VERBOSE_RESULT.exec(text) ?? [];
    const outcome = WORDS.get(word ?? "");
    if (!id || !outcome) return;
    const isRepeat = this.#retried.has(id) || (word === "ERROR" && id === this.#lastId);
    if (!isRepeat) this.list(having(idOf(id), outcome));
    else if (outcome === "failed") this.pending.amend(having(idOf(id), outcome));
    if (word === "RERUN") this.#retried.add(id);
    this.#lastId = id;
  }
}

/** From `tests/test_cart.py::Totals::test_sum[a::b]`. */
function idOf(nodeId: string): TestId {
  const [, path = "", parameters = ""] = /^([^[]*)(.*)/.exec(nodeId) ?? [];
  const [file = "", ...titles] = path.split("::");
  return { name: titles.join(NESTING) + parameters, file };
}
