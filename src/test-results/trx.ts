import type { ReportParser } from "./report-file.ts";
import { type Failure, KEPT_CHARACTERS, type Outcome, type Reading, Tally } from "./tally.ts";
import type { TestId } from "./test-list.ts";
import { type Attributes, restoreEscapes, type XmlListener, XmlStream } from "./xml.ts";

/** Any other outcome, such as `Timeout`, `Aborted` or none at all, is an error. */
const OUTCOMES = new Map<string, Outcome>([
  ["Passed", "passed"],
  ["Completed", "passed"],
  ["Warning", "passed"],
  ["Failed", "failed"],
  ["NotExecuted", "skipped"],
  ["NotRunnable", "skipped"],
  ["Inconclusive", "skipped"],
  ["Pending", "skipped"],
]);
const FAILED_RUN = /^(?:Failed|Error|Aborted|Timeout)$/;

interface Result {
  attributes: Attributes;
  message: string;
  hasRows: boolean;
  brokenBefore: number;
}

/** Reads what `dotnet test --logger trx` writes. The rows of a data-driven test count in its place. */
export class TrxReader implements ReportParser, XmlListener {
  readonly #xml: XmlStream = new XmlStream(this);
  /** Its tests have their `testId` for a file, since the classes are defined after the results. */
  readonly #tally = new Tally();
  readonly #classes = new Map<string, string>();
  readonly #path: string[] = [];
  readonly #results: Result[] = [];
  #definedId = "";
  #lastClass = "";
  #runFailed = false;
  #runMessage = "";

  write(text: string): void {
    this.#xml.write(text);
  }

  end(): Reading {
    this.#xml.end();
    const tally = new Tally();
    tally.add(this.#tally, (test) => this.#withClass(test));
    if (this.#runFailed && tally.broken === 0) {
      tally.count("errored");
      tally.describe("the test run", this.#runMessage || "it failed, although no test did");
    }
    return { tally };
  }

  open(name: string, attributes: Attributes): void {
    if (this.#path.length === 0 && name !== "TestRun") {
      this.#xml.refuse(`its root is <${name}>, where TRX has <TestRun>`);
    }
    if (this.#isInResults()) {
      const parent = this.#results.at(-1);
      if (parent) parent.hasRows = true;
      const brokenBefore = this.#tally.broken;
      this.#results.push({ attributes, message: "", hasRows: false, brokenBefore });
    } else if (name === "UnitTest") {
      this.#definedId = attributes.id ?? "";
    } else if (name === "TestMethod") {
      this.#define(attributes.className?.split(",")[0] ?? "");
    } else if (name === "ResultSummary") {
      this.#runFailed ||= FAILED_RUN.test(attributes.outcome ?? "");
    } else if (name === "Counters") {
      this.#runFailed ||= Number(attributes.failed) > 0 || Number(attributes.error) > 0;
    }
    this.#path.push(name);
  }

  close(): void {
    this.#path.pop();
    const result = this.#isInResults() && this.#results.pop();
    if (!result) return;
    const { testName = "", testId = "", outcome: word = "" } = result.attributes;
    const outcome = OUTCOMES.get(word) ?? "errored";
    const failsByItself = outcome === "failed" && this.#tally.broken === result.brokenBefore;
    if (result.hasRows && !failsByItself) return;
    const test = { name: restoreEscapes(testName), file: testId };
    const failure: Failure = { name: test.name, message: restoreEscapes(result.message), test };
    this.#tally.record(outcome, test, failure);
  }

  text(text: string): void {
    const element = this.#path.slice(-2).join("/");
    const result = this.#results.at(-1);
    if (element === "ErrorInfo/Message" && result) {
      result.message += text.slice(0, KEPT_CHARACTERS - result.message.length);
    } else if (element === "RunInfo/Text") {
      this.#runMessage = restoreEscapes(text);
    }
  }

  comment(): void {}

  #isInResults(): boolean {
    const parent = this.#path.at(-1);
    return (parent === "Results" && this.#path.length === 2) || parent === "InnerResults";
  }

  /** Stores copies: a text that was cut from the report would keep all of the report in memory. */
  #define(className: string): void {
    if (className !== this.#lastClass) this.#lastClass = Buffer.from(className).toString();
    this.#classes.set(Buffer.from(this.#definedId).toString(), this.#lastClass);
  }

  /** xUnit has the class in a test's name, and MSTest and NUnit do not. */
  #withClass<Test extends TestId>(test: Test): Test {
    const file = this.#classes.get(test.file) ?? "";
    const isQualified = file !== "" && test.name.startsWith(`${file}.`);
    return { ...test, file, name: isQualified ? test.name.slice(file.length + 1) : test.name };
  }
}
