import { win32 } from "node:path";
import { isFilePlaceholder } from "./file-without-tests.ts";
import { type Case, type Fault, idOf, labelOf, messageOf, outcomeOf } from "./junit-case.ts";
import type { ReportParser } from "./report-file.ts";
import { Retries } from "./retries.ts";
import { KEPT_CHARACTERS, type Reading, Tally } from "./tally.ts";
import { type Attributes, type XmlListener, XmlStream } from "./xml.ts";

/** In the reports of these runners, two cases of one name are two tests. */
const NEVER_REPEATS = /^(?:vitest|jest|mocha) tests$/i;

interface Suite {
  kind: "suite";
  attributes: Attributes;
  /** The reader's two failure counts when the suite opened. */
  brokenBefore: number;
  harmlessBefore: number;
  cases: number;
  retries: Retries;
}

/** Nothing inside `output` is a result, whatever it looks like. */
type Element = Suite | Case | Fault | { kind: "output" } | { kind: "other" };

/** Counts `testcase` elements. Headers are believed only when they tell of a hidden failure. */
export class JunitReader implements ReportParser, XmlListener {
  readonly #cwd: string;
  readonly #xml: XmlStream = new XmlStream(this);
  readonly #tally = new Tally();
  readonly #open: Element[] = [];
  /** Retried passes and failing todos, which a suite's header may count among its failures. */
  #harmless = 0;
  #placeholders = 0;
  #isPytest = false;
  #mayRetry = true;
  /** The totals that node:test writes as comments. */
  readonly #nodeTotals = new Map<string, number>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  write(text: string): void {
    this.#xml.write(text);
  }

  end(): Reading {
    this.#xml.end();
    if (this.#nodeTotals.has("duration_ms")) this.#applyNodeTotals();
    return { tally: this.#tally };
  }

  open(name: string, attributes: Attributes): void {
    const element = this.#classify(name, attributes);
    if (this.#open.length === 0 && element.kind !== "suite") {
      if (name === "TestRun") this.#xml.refuse('it is TRX, so name it in "expect.trx"');
      this.#xml.refuse(`its root is <${name}>, where JUnit XML has <testsuites> or <testsuite>`);
    }
    this.#open.push(element);
  }

  close(): void {
    const element = this.#open.pop();
    if (element?.kind === "suite") this.#closeSuite(element);
    else if (element?.kind === "case") this.#closeCase(element);
    else if (element?.kind === "fault") this.#closeFault(element);
  }

  text(text: string): void {
    const element = this.#open.at(-1);
    if (element?.kind !== "fault") return;
    element.text += text.slice(0, KEPT_CHARACTERS - element.text.length);
  }

  comment(text: string): void {
    const [, key, value] =
      /^\s*(pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)\s*$/.exec(text) ?? [];
    if (key && this.#open.length === 1) this.#nodeTotals.set(key, wholeNumber(value));
  }

  #classify(name: string, attributes: Attributes): Element {
    const parent = this.#open.at(-1)?.kind;
    if (parent === "output" || parent === "fault") return { kind: "output" };
    switch (name) {
      case "testsuites":
      case "testsuite":
        this.#isPytest ||= /^pytest( tests)?$/.test(attributes.name ?? "");
        this.#mayRetry &&= !NEVER_REPEATS.test(attributes.name ?? "");
        return {
          kind: "suite",
          attributes,
          brokenBefore: this.#tally.broken,
          harmlessBefore: this.#harmless,
          cases: 0,
          retries: new Retries(this.#isPytest),
        };
      case "testcase":
        return { kind: "case", attributes };
      case "failure":
        return { kind: "fault", attributes, outcome: "failed", text: "" };
      case "error":
        return { kind: "fault", attributes, outcome: "errored", text: "" };
      case "skipped": {
        const owner = this.#owner();
        if (owner?.kind === "case") {
          owner.skipped = true;
          owner.todo ||= attributes.type === "todo";
        }
        return { kind: "output" };
      }
      case "flakyFailure":
      case "flakyError": {
        const owner = this.#owner();
        if (owner?.kind === "case") owner.wasRetried = true;
        this.#harmless += 1;
        return { kind: "output" };
      }
      case "rerunFailure":
      case "rerunError":
      case "system-out":
      case "system-err":
        return { kind: "output" };
      default:
        return { kind: "other" };
    }
  }

  #owner(): Suite | Case | undefined {
    return this.#open.findLast((element) => element.kind === "suite" || element.kind === "case");
  }

  #closeFault(fault: Fault): void {
    const owner = this.#owner();
    if (owner?.kind === "case") {
      owner[fault.outcome] ??= fault;
    } else if (owner) {
      this.#tally.count(fault.outcome);
      this.#tally.describe(labelOf(owner.attributes), messageOf(fault));
    }
  }

  #closeCase(element: Case): void {
    const { attributes } = element;
    const outcome = outcomeOf(element);
    const fault = element.failed ?? element.errored;
    if (outcome === "passed" && this.#isPlaceholder(attributes)) {
      this.#placeholders += 1;
      return;
    }
    // After `pytest.exit()`, the test that was cut short is left as a case without a name.
    if (outcome === "passed" && attributes.name === undefined) return;
    if (outcome === "skipped" && fault) this.#harmless += 1;

    const suites = this.#open.filter((open) => open.kind === "suite");
    const suite = suites.at(-1);
    const enclosing = suites.slice(1).map((one) => one.attributes);
    const test = idOf(attributes, enclosing, this.#isPytest);
    const current = { name: labelOf(attributes), message: messageOf(fault), test, outcome };
    if (suite) suite.cases += 1;
    if (this.#mayRetry && attributes.classname !== "test" && suite?.retries.holds(current)) return;
    this.#tally.record(outcome, test, current);
    if (outcome === "passed" && element.wasRetried) {
      this.#tally.tests.amend({ ...test, outcome: "flaky" });
    }
  }

  #isPlaceholder({ name = "", classname, file }: Attributes): boolean {
    if (classname !== "test" || this.#open.length !== 1) return false;
    // Newer versions of Node name the file, which clears a test that is merely named like one.
    if (file !== undefined) return win32.basename(file) === win32.basename(name);
    return isFilePlaceholder(name, this.#cwd);
  }

  #closeSuite(suite: Suite): void {
    const headerCountsAll = wholeNumber(suite.attributes.tests) === suite.cases;
    this.#harmless += suite.retries.size;
    for (const duplicate of suite.retries.settle(this.#tally, headerCountsAll)) {
      this.#tally.record(duplicate.outcome, duplicate.test, duplicate);
    }
    if (this.#tally.broken > suite.brokenBefore) return;
    const failures = wholeNumber(suite.attributes.failures);
    const errors = wholeNumber(suite.attributes.errors);
    if (failures + errors <= this.#harmless - suite.harmlessBefore) return;
    this.#tally.count("failed", failures);
    this.#tally.count("errored", errors);
    this.#tally.describe(
      labelOf(suite.attributes),
      "the suite's header counts a failure that no test shows",
    );
  }

  /** node:test writes an empty `describe` as a pass, and nothing for a parent that fails or skips. */
  #applyNodeTotals(): void {
    const total = (key: string): number => this.#nodeTotals.get(key) ?? 0;
    const { passed, skipped } = this.#tally.counts;
    this.#tally.retract("passed", passed - (total("pass") - this.#placeholders));
    this.#tally.count("skipped", total("skipped") + total("todo") - skipped);
    const failures = total("fail") + total("cancelled");
    if (failures === 0 || this.#tally.broken > 0) return;
    this.#tally.count("failed", failures);
    this.#tally.describe("node:test", "the report's totals count a failure that no test shows");
  }
}

function wholeNumber(text: string | undefined): number {
  return Math.max(0, Number.parseInt(text ?? "", 10) || 0);
}
