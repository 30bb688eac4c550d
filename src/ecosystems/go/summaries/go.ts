import { Summary } from "../../../test-results/summary.ts";
import type { Reading } from "../../../test-results/tally.ts";
import { type NamedTest, TestList } from "../../../test-results/test-list.ts";

/** Not anchored: it follows at once on whatever the test printed last. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const OUTCOMES = new Map<string, "passed" | "skipped">([
  ["PASS", "passed"],
  ["SKIP", "skipped"],
]);
const KEPT_MESSAGES = 256;

interface Result {
  name: string;
  status: string;
  hasSubtests: boolean;
  brokenBefore: number;
}

/** `go test -v` prints no totals, so its results are counted: subtests, but not their parents. */
export class GoSummary extends Summary {
  protected readonly runner = "go";
  /** The latest result and its parents. A parent's is printed before those of its subtests. */
  readonly #open: Result[] = [];
  /** The last thing logged by each test that has no result yet. */
  readonly #messages = new Map<string, string>();
  #running = "";
  /** The tests and failures of the package that is running. Its name comes after them. */
  #tests = new TestList();
  #failed: NamedTest[] = [];
  #beforePackage = { passed: 0, broken: 0 };

  line(text: string): void {
    const [, status, name] = (text.endsWith("s)") && RESULT.exec(text)) || [];
    const running = /^=== (?:RUN|CONT|NAME) +(\S+)$/.exec(text)?.[1];
    const [, verdict, packageName, detail = ""] = /^(ok {2}|FAIL)\t(\S+)\s*(.*)/.exec(text) ?? [];
    if (status && name) {
      this.#takeResult(name, status);
    } else if (running) {
      this.#closeUnlessParentOf("");
      this.#running = running;
    } else if (packageName) {
      this.#endPackage(packageName, verdict === "FAIL", detail);
    } else if (text === "testing: warning: no tests to run") {
      // A filter that matches a parent but none of its subtests still gives the parent a pass.
      this.#closeUnlessParentOf("");
      this.tally.retract("passed", this.tally.counts.passed - this.#beforePackage.passed);
      this.#tests = new TestList();
      this.reachedTotals();
    } else if (/^ +\S+\.go:\d+: /.test(text)) {
      this.#keepMessage(text);
    }
  }

  override end(): Reading {
    this.#closeUnlessParentOf("");
    this.tally.tests.addAll(this.#tests);
    return super.end();
  }

  #takeResult(name: string, status: string): void {
    this.reachedTotals();
    this.#closeUnlessParentOf(name);
    const parent = this.#open.at(-1);
    if (parent) parent.hasSubtests = true;
    this.#open.push({ name, status, hasSubtests: false, brokenBefore: this.tally.broken });
    // Without -v, a test's messages come after its result.
    this.#running = name;
  }

  #closeUnlessParentOf(name: string): void {
    for (let last = this.#open.at(-1); last; last = this.#open.at(-1)) {
      if (name.startsWith(`${last.name}/`)) return;
      this.#open.pop();
      this.#count(last);
      this.#messages.delete(last.name);
    }
  }

  /** A parent counts only for what its subtests do not show: its own skip, or its own failure. */
  #count({ name, status, hasSubtests, brokenBefore }: Result): void {
    if (status === "PASS" && hasSubtests) return;
    if (status === "FAIL" && this.tally.broken > brokenBefore) return;
    const outcome = OUTCOMES.get(status) ?? "failed";
    const test: NamedTest = { name, file: "", outcome };
    this.tally.count(outcome);
    this.#tests.add(test);
    if (outcome !== "failed") return;
    this.describe(name, this.#messages.get(name) ?? "", test);
    this.#failed.push(test);
  }

  #endPackage(name: string, failed: boolean, detail: string): void {
    this.#closeUnlessParentOf("");
    this.tally.tests.addAll(this.#tests, (test) => ({ ...test, file: name }));
    for (const test of this.#failed) test.file = name;
    this.#tests = new TestList();
    this.#failed = [];
    if (failed && this.tally.broken === this.#beforePackage.broken) {
      this.reachedTotals();
      this.tally.count("errored");
      this.tally.describe(name, detail.startsWith("[") ? detail : "");
    }
    this.#beforePackage = { passed: this.tally.counts.passed, broken: this.tally.broken };
  }

  #keepMessage(text: string): void {
    this.#messages.set(this.#running, text);
    for (const oldest of this.#messages.keys()) {
      if (this.#messages.size <= KEPT_MESSAGES) break;
      this.#messages.delete(oldest);
    }
  }
}
