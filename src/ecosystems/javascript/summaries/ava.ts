import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, NESTING, type TestId } from "../../../test-results/test-list.ts";

const TOTAL = /^ {2}(\d+) ([a-z ]+?)$/;
const OUTCOMES: [RegExp, Outcome][] = [
  [/^(?:tests? passed|known failures?)$/, "passed"],
  [/^tests? failed$/, "failed"],
  [/^tests? (?:skipped|todo)$/, "skipped"],
  [/^(?:hooks? failed|uncaught exceptions?|unhandled rejections?)$/, "errored"],
  [/^tests? remained pending after a timeout$/, "errored"],
];
const PASS = /^ {2}[✔√] (?:\[expected fail\] )?(.+?)(?: \(\d[\d.hms ]*s\))?$/;
const SKIP = /^ {2}- \[(?:skip|todo)\] (.+)/;
const FAIL = /^ {2}[✘×✖] \[fail\]: (.+)/;

export class AvaSummary extends Summary {
  protected readonly runner = "ava";
  /** A rule comes before the details of the failures, and before the totals. */
  #isAfterRule = false;
  /** Lines of failed tests. Only the details show where the title ends and the message begins. */
  #failedLines: string[] = [];
  /** The passes since the last totals. AVA prints no total of them once a test has failed. */
  #passes = 0;

  override dropPending(): void {
    super.dropPending();
    this.#passes = 0;
  }

  line(text: string): void {
    if (text === "  ─") this.#isAfterRule = true;
    else if (!text.startsWith("  ")) this.#isAfterRule &&= this.#failedLines.length > 0;
    else if (!this.#isAfterRule) this.#readResult(text);
    else if (!this.#readTotal(text) && !this.#readFailure(text.slice(2))) this.#readResult(text);
  }

  #readResult(text: string): void {
    const [passed, skipped, failed] = [PASS, SKIP, FAIL].map((line) => line.exec(text)?.[1]);
    if (passed && !text.includes("[expected fail]")) this.#passes += 1;
    if (passed) this.list(having(idOf(passed), "passed"));
    else if (skipped) this.list(having(idOf(skipped), "skipped"));
    else if (failed) this.#failedLines.push(failed);
  }

  #readFailure(title: string): boolean {
    const index = this.#failedLines.findIndex((line) => `${line} `.startsWith(`${title} `));
    if (index < 0) return false;
    const [line = ""] = this.#failedLines.splice(index, 1);
    const isHook = /(?:^|› )(?:before|after)(?:Each)?(?:\.always)? hook/.test(title);
    if (!isHook) this.list(having(idOf(title), "failed"));
    this.describe(title, line.slice(title.length), isHook ? undefined : idOf(title));
    return true;
  }

  #readTotal(text: string): boolean {
    const [, amount, words = ""] = TOTAL.exec(text) ?? [];
    const outcome = OUTCOMES.find(([pattern]) => pattern.test(words))?.[1];
    if (!outcome) return false;
    this.tally.count(outcome, Number(amount));
    if (words.endsWith("failed")) this.tally.count("passed", this.#passes);
    this.#failedLines = [];
    this.reachedTotals();
    return true;
  }
}

/** With several files, a title starts with a short form of its file's path. */
function idOf(title: string): TestId {
  return { name: title.replaceAll(" › ", NESTING), file: "" };
}
