import { Summary } from "../../../test-results/summary.ts";
import type { Outcome } from "../../../test-results/tally.ts";
import { NESTING, type TestOutcome } from "../../../test-results/test-list.ts";

const OUTCOMES = new Map<string, Outcome>([
  ["passed", "passed"],
  ["failed", "failed"],
  ["ignored", "skipped"],
]);
const TOTALS = /^(?:ok|FAILED) \| (\d+ passed.*) \(\d\w+\)$/;
const RESULT =
  /^( *)(\S.*) \.\.\.(?: (ok|FAILED|ignored|cancelled)(?: \(due to [^)]{1,100}\))? \(\d\w+\))?$/;
const FAILURE = /^(.+) => (\S+):\d+:\d+$/;
const WORDS = new Map<string, TestOutcome>([
  ["ok", "passed"],
  ["ignored", "skipped"],
]);

/** Deno counts tests, and their steps apart. A `describe` is a test, and each `it` a step. */
export class DenoSummary extends Summary {
  protected readonly runner = "deno";
  #file = "";
  #parents: string[] = [];

  line(text: string): void {
    const totals = TOTALS.exec(text)?.[1];
    const file = /^running \d+ tests? from (?:\.\/)?(.+)/.exec(text)?.[1];
    const [, title, failingFile = ""] = (text.includes(" => ") && FAILURE.exec(text)) || [];
    if (totals) {
      this.#countTotals(totals);
    } else if (file) {
      this.#file = file;
    } else if (title) {
      const name = title.replaceAll(" ... ", NESTING);
      this.startFailure(name, { name, file: failingFile.replace(/^\.\//, "") });
    } else if (text.startsWith("error: ")) {
      this.addMessage(text.slice("error: ".length));
    } else if (text.includes(" ...") && (this.#file !== "" || text.includes(" => "))) {
      this.#readResult(text);
    }
  }

  #countTotals(totals: string): void {
    this.countList(totals, OUTCOMES);
    // An `it.skip` shows nowhere else.
    this.tally.count("skipped", Number(/ignored \((\d+) steps?\)/.exec(totals)?.[1]));
    this.#file = "";
  }

  #readResult(text: string): void {
    const [, indent = "", line, word] = RESULT.exec(text) ?? [];
    if (!line) return;
    // With --parallel, each line has its file and its parents.
    const [, file = this.#file, title = line] = /^\.\/(\S+) => (.+)/.exec(line) ?? [];
    this.#parents = this.#parents.slice(0, indent.length / 2);
    const name = [...this.#parents, title.replaceAll(" ... ", NESTING)].join(NESTING);
    if (word) this.list({ name, file, outcome: WORDS.get(word) ?? "failed" });
    else this.#parents.push(title);
  }
}
