import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { NESTING, type TestOutcome } from "../../../test-results/test-list.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["failed", "failed"],
  ["skipped", "skipped"],
  ["todo", "skipped"],
]);

/** Windows has marks of its own. */
const VERBOSE_RESULT = /^(?:([✓√✕×]) |○ skipped |✎ todo )(.*?)(?: \([\d.]+ ?m?s\))?$/;

export class JestSummary extends Summary {
  protected readonly runner = "jest";
  #failedFiles = 0;
  /** The file whose results are being printed, if it failed. */
  #failingFile: string | undefined;
  /** The file whose tests `--verbose` is listing, up to the next blank line. */
  #listedFile: string | undefined;
  #groups: string[] = [];

  override blankLine(): void {
    this.#listedFile = undefined;
  }

  line(text: string): void {
    const [, label, value = ""] = /^ ?(Test Suites:|Tests:|FAIL|PASS| ●) +(.+)/.exec(text) ?? [];
    if (label === "FAIL" || label === "PASS") {
      const file = value.replace(/ \(\d[^()]*\)$/, "");
      this.#failingFile = label === "FAIL" ? file : undefined;
      this.#listedFile = file;
      this.#groups = [];
    } else if (label === " ●") {
      this.#listedFile = undefined;
      this.#readFailure(value);
    } else if (label === "Test Suites:") {
      this.#failedFiles = Number(/^(\d+) failed/.exec(value)?.[1] ?? 0);
    } else if (label === "Tests:" && /^(?:\d+ \w+, )*\d+ total$/.test(value)) {
      const before = this.tally.broken;
      this.countList(value, OUTCOMES);
      // A file that cannot be loaded fails without any test of it failing.
      this.tally.count("errored", this.#failedFiles - (this.tally.broken - before));
      this.#failedFiles = 0;
    } else if (text === "No tests found, exiting with code 0") {
      this.reachedTotals();
    } else if (this.#listedFile !== undefined) {
      this.#readListed(text, this.#listedFile);
    } else {
      this.addMessage(text);
    }
  }

  #readFailure(title: string): void {
    const file = this.#failingFile;
    if (!file || title === "Console") return;
    const isTest = title !== "Test suite failed to run";
    const test = { name: title.replaceAll(" › ", NESTING), file };
    this.startFailure(`${file} › ${title}`, isTest ? test : undefined);
  }

  /** Each `describe` indents its tests by two more spaces. */
  #readListed(text: string, file: string): void {
    const content = text.trimStart();
    const depth = Math.floor((text.length - content.length) / 2) - 1;
    if (depth < 0) return;
    this.#groups = this.#groups.slice(0, depth);
    const [, mark, title] = VERBOSE_RESULT.exec(content) ?? [];
    if (title === undefined) this.#groups.push(content);
    else
      this.list({ name: [...this.#groups, title].join(NESTING), file, outcome: outcomeOf(mark) });
  }
}

function outcomeOf(mark: string | undefined): TestOutcome {
  if (mark === undefined) return "skipped";
  return mark === "✓" || mark === "√" ? "passed" : "failed";
}
