import { isFilePlaceholder } from "../../../test-results/file-without-tests.ts";
import { Summary } from "../../../test-results/summary.ts";
import { TapReader } from "../../../test-results/tap.ts";
import { parsePoint } from "../../../test-results/tap-point.ts";
import { NodeSpec } from "./node-spec.ts";

const TOTAL = /^[ℹ#] (tests|pass|fail|cancelled|skipped|todo|duration_ms) (\d+)(?:\.\d*)?$/;
/** A result with anything after its duration is a skip or a todo. */
const SPEC_RESULT = /^([✔✖]) (.+) \([\d.]+ms\)$/;

/** Reads the spec and TAP reporters, which end with the same totals. */
export class NodeTestSummary extends Summary {
  protected readonly runner = "node-test";
  readonly #cwd: string;
  /** These two only name the tests. */
  #tap: TapReader | undefined;
  #spec: NodeSpec;
  #failingFile = "";
  readonly #totals = new Map<string, number>();
  #placeholders = 0;
  #sawFailure = false;
  // A result with children, like that of `describe("cart.js")`, is never a placeholder. The spec
  // reporter shows children by opening a group, and TAP by giving them a plan.
  #openGroup: string | undefined;
  #sawSubplan = false;
  #listingFailures = false;

  constructor(cwd: string) {
    super();
    this.#cwd = cwd;
    this.#spec = new NodeSpec(cwd);
  }

  line(text: string): void {
    const [, key, value] = TOTAL.exec(text) ?? [];
    if (key === "duration_ms") {
      this.#countTotals();
    } else if (key) {
      this.#totals.set(key, Number(value));
    } else {
      this.#readSpec(text);
      this.#readTap(text);
    }
  }

  override dropPending(): void {
    this.#spec = new NodeSpec(this.#cwd);
  }

  #readSpec(text: string): void {
    const content = this.#fromMark(text);
    const [, mark, name = ""] = SPEC_RESULT.exec(content) ?? [];
    if (!this.#listingFailures) this.#spec.line(content);
    if (content === "✖ failing tests:") {
      this.#listingFailures = true;
    } else if (this.#listingFailures && text.startsWith("test at ")) {
      this.#failingFile = text.slice("test at ".length).replace(/:\d+:\d+$/, "");
    } else if (mark === "✖" && this.#listingFailures) {
      this.startFailure(name, { name, file: this.#failingFile });
    } else if (mark) {
      this.#takeResult(mark === "✔", name, name === this.#openGroup);
      this.#openGroup = undefined;
    } else if (content.startsWith("▶ ")) {
      this.#openGroup = content.slice(2);
    } else {
      this.addMessage(text);
    }
  }

  /** Drops what a test file printed without a final newline, which the next result runs on from. */
  #fromMark(text: string): string {
    const isChild = this.#openGroup !== undefined && text.startsWith("  ");
    if (isChild || text.startsWith("✖ ")) return text;
    return text.slice(Math.max(0, text.search(/[▶✔] /)));
  }

  #readTap(text: string): void {
    this.#tap?.line(text, 1);
    const point = parsePoint(text);
    if (text === "TAP version 13") {
      this.#startRun();
      this.#tap = new TapReader(this.#cwd);
    } else if (text.startsWith("# time=")) {
      // The TAP so far was node-tap's.
      this.#startRun();
    } else if (text.startsWith("    1..")) {
      this.#sawSubplan = true;
    } else if (point?.id !== undefined) {
      if (!point.isSkipOrTodo) this.#takeResult(point.ok, point.name, this.#sawSubplan);
      this.#sawSubplan = false;
    }
  }

  #takeResult(ok: boolean, name: string, hasChildren: boolean): void {
    if (!ok) this.#sawFailure = true;
    else if (!hasChildren && isFilePlaceholder(name, this.#cwd)) this.#placeholders += 1;
  }

  #countTotals(): void {
    if (!this.#totals.has("tests") || !this.#totals.has("pass")) return;
    const total = (key: string): number => this.#totals.get(key) ?? 0;
    const { tests, counts, failures } = this.#tap?.end().tally ?? this.#spec.tally;
    for (const { name, message, test } of failures) this.describe(name, message, test);
    this.pending = tests;
    // Node counts a test that has subtests as one more pass.
    if (!tests.isEmpty)
      this.tally.nonTests.passed += total("pass") - this.#placeholders - counts.passed;
    this.reachedTotals();
    this.tally.count("passed", total("pass") - this.#placeholders);
    this.tally.count("failed", total("fail"));
    this.tally.count("errored", total("cancelled"));
    // Node leaves a `describe.skip` out of its totals, along with the tests in it.
    this.tally.count("skipped", Math.max(total("skipped") + total("todo"), counts.skipped));
    // A `describe` or one of its hooks can throw without any total showing it.
    if (this.#sawFailure && total("fail") + total("cancelled") === 0) this.tally.count("errored");
    this.#startRun();
  }

  #startRun(): void {
    this.#totals.clear();
    this.#tap = undefined;
    this.#spec = new NodeSpec(this.#cwd);
    this.#placeholders = 0;
    this.#sawFailure = false;
    this.#openGroup = undefined;
    this.#sawSubplan = false;
    this.#listingFailures = false;
  }
}
