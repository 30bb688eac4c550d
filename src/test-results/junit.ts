import { win32 } from "node:path";
import { isFilePlaceholder } from "./file-without-tests.ts";
import type { ReportParser } from "./report-file.ts";
import { KEPT_CHARACTERS, type Outcome, type Reading, Tally } from "./tally.ts";
import { type Attributes, restoreEscapes, type XmlListener, XmlStream } from "./xml.ts";

const NOT_RUN = /^(?:notrun|disabled|skip(?:ped)?|ignored|pending|suppressed)$/i;

interface Suite {
  kind: "suite";
  attributes: Attributes;
  /** The reader's two failure counts when the suite opened. */
  brokenBefore: number;
  harmlessBefore: number;
}

interface Case {
  kind: "case";
  attributes: Attributes;
  failed?: Fault;
  errored?: Fault;
  skipped?: boolean;
  todo?: boolean;
}

interface Fault {
  kind: "fault";
  attributes: Attributes;
  outcome: "failed" | "errored";
  text: string;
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
    const [, key, value] = /^\s*(pass|fail|cancelled|duration_ms) ([\d.]+)\s*$/.exec(text) ?? [];
    if (key && this.#open.length === 1) this.#nodeTotals.set(key, wholeNumber(value));
  }

  #classify(name: string, attributes: Attributes): Element {
    const parent = this.#open.at(-1)?.kind;
    if (parent === "output" || parent === "fault") return { kind: "output" };
    switch (name) {
      case "testsuites":
      case "testsuite":
        return {
          kind: "suite",
          attributes,
          brokenBefore: this.#tally.broken,
          harmlessBefore: this.#harmless,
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
      case "flakyError":
        this.#harmless += 1;
        return { kind: "output" };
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
    if (owner?.kind === "case") owner[fault.outcome] ??= fault;
    else if (owner) this.#fail(fault.outcome, nameOf(owner), messageOf(fault));
  }

  #closeCase(test: Case): void {
    const outcome = outcomeOf(test);
    const fault = test.failed ?? test.errored;
    if (outcome === "failed" || outcome === "errored") {
      this.#fail(outcome, nameOf(test), fault ? messageOf(fault) : "");
    } else if (outcome === "passed" && this.#isPlaceholder(test.attributes)) {
      this.#placeholders += 1;
    } else if (outcome === "skipped" || test.attributes.name !== undefined) {
      // After `pytest.exit()`, the test that was cut short is left as a case without a name.
      this.#tally.count(outcome);
      if (fault) this.#harmless += 1;
    }
  }

  #isPlaceholder({ name = "", classname, file }: Attributes): boolean {
    if (classname !== "test" || this.#open.length !== 1) return false;
    // Newer versions of Node name the file, which clears a test that is merely named like one.
    if (file !== undefined) return win32.basename(file) === win32.basename(name);
    return isFilePlaceholder(name, this.#cwd);
  }

  #closeSuite(suite: Suite): void {
    if (this.#tally.broken > suite.brokenBefore) return;
    const failures = wholeNumber(suite.attributes.failures);
    const errors = wholeNumber(suite.attributes.errors);
    if (failures + errors <= this.#harmless - suite.harmlessBefore) return;
    this.#tally.count("failed", failures);
    this.#tally.count("errored", errors);
    this.#tally.describe(nameOf(suite), "the suite's header counts a failure that no test shows");
  }

  /** node:test writes an empty `describe` as a pass, and nothing for a parent that fails. */
  #applyNodeTotals(): void {
    const total = (key: string): number => this.#nodeTotals.get(key) ?? 0;
    this.#tally.retractPasses(this.#tally.counts.passed - (total("pass") - this.#placeholders));
    const failures = total("fail") + total("cancelled");
    if (failures === 0 || this.#tally.broken > 0) return;
    this.#tally.count("failed", failures);
    this.#tally.describe("node:test", "the report's totals count a failure that no test shows");
  }

  #fail(outcome: Outcome, name: string, message: string): void {
    this.#tally.count(outcome);
    this.#tally.describe(restoreEscapes(name), restoreEscapes(message));
  }
}

function outcomeOf(test: Case): Outcome {
  const { status = "", result = "" } = test.attributes;
  if (test.todo) return "skipped";
  if (test.failed) return "failed";
  if (test.errored || /^error(?:ed)?$/i.test(status)) return "errored";
  if (/^fail(?:ed|ure)?$/i.test(status)) return "failed";
  return test.skipped || NOT_RUN.test(status) || NOT_RUN.test(result) ? "skipped" : "passed";
}

function nameOf({ attributes }: Suite | Case): string {
  const { name = "", classname = "" } = attributes;
  // node:test gives every case the class "test"; Jest and CTest repeat the name.
  const classAddsNothing = classname === "test" || name.includes(classname);
  return (classAddsNothing ? name : `${classname} > ${name}`) || "(unnamed)";
}

function messageOf({ attributes, text }: Fault): string {
  return attributes.message?.trim() || text.trim() || (attributes.type ?? "");
}

function wholeNumber(text: string | undefined): number {
  return Math.max(0, Number.parseInt(text ?? "", 10) || 0);
}
