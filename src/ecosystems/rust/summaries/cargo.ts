import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { having, type TestId } from "../../../test-results/test-list.ts";
import { NEXTEST_START, NEXTEST_TOTALS } from "./nextest.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["measured", "passed"],
  ["failed", "failed"],
  ["ignored", "skipped"],
]);

const TARGET = /^ +Running (?:unittests \S+ |(\S+) )?\(?.*[\\/]([\w-]+)-[\da-f]{16}(?:\.exe)?\)?$/;
const DOC_TEST = /^(\S.{0,1000}?) - (.{1,1000} )?\(line \d+\)/;

export class CargoSummary extends Summary {
  protected readonly runner = "cargo";
  #afterPanic = false;
  /** The file of an integration test, or the crate of unit tests. */
  #target = "";
  /** nextest shows libtest's output of a failing test, and counts that test itself. */
  #isInNextest = false;

  line(text: string): void {
    if (NEXTEST_START.test(text)) this.#isInNextest = true;
    else if (this.#isInNextest) this.#isInNextest = !NEXTEST_TOTALS.test(text);
    else this.#read(text);
  }

  #read(text: string): void {
    const totals = /^test result: (?:ok|FAILED)\. (\d+ passed; .+)/.exec(text)?.[1];
    const failure = /^---- (.+) stdout ----$/.exec(text)?.[1];
    const [, path, crate] = TARGET.exec(text) ?? [];
    const [, title, result = ""] = /^test (.+?) \.\.\.(?: (.*))?$/s.exec(text) ?? [];
    if (totals) {
      this.countList(totals, OUTCOMES);
    } else if (crate) {
      this.#target = path ?? crate;
    } else if (title) {
      this.#takeResult(title, result);
    } else if (failure) {
      this.startFailure(failure, DOC_TEST.test(failure) ? undefined : this.#idOf(failure));
    } else if (this.#afterPanic || text.startsWith("Error: ")) {
      this.addMessage(text);
    }
    this.#afterPanic = text.startsWith("thread '") && text.includes(" panicked at ");
  }

  /** Output that libtest does not capture comes before the result, which is then on a later line. */
  #takeResult(title: string, result: string): void {
    const test = this.#idOf(title);
    if (result.startsWith("ignored")) this.list(having(test, "skipped"));
    else this.list(having(test, result.startsWith("FAILED") ? "failed" : "passed"));
  }

  /** A doc test goes without its line number, which any edit above it changes. */
  #idOf(title: string): TestId {
    const [, file, item] = DOC_TEST.exec(title) ?? [];
    if (file) return { name: `${item ?? ""}(doc test)`, file };
    return { name: title.replace(/ - should panic$/, ""), file: this.#target };
  }
}
