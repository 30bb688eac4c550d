import { isFilePlaceholder } from "../../../test-results/file-without-tests.ts";
import { Tally } from "../../../test-results/tally.ts";
import { NESTING } from "../../../test-results/test-list.ts";

/** Node 20 once ended a group with `▶`. After the duration comes the reason for a skip or a todo. */
const RESULT = /^((?: {2})*)([✔✖﹣⚠▶]) (.*) \([\d.]+ms\)( # .*)?$/s;
const GROUP = /^((?: {2})*)▶ (.*)/;

interface Group {
  title: string;
  brokenBefore: number;
}

/** Reads the names in node:test's `spec` output. As in TAP, subtests stand for their parent. */
export class NodeSpec {
  readonly tally = new Tally();
  readonly #cwd: string;
  #groups: Group[] = [];

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  line(text: string): void {
    const [, indent = "", mark, title = "", reason] = RESULT.exec(text) ?? [];
    if (mark) {
      this.#takeResult(indent.length / 2, mark, title, reason !== undefined);
      return;
    }
    const [, groupIndent = "", groupTitle] = GROUP.exec(text) ?? [];
    if (groupTitle === undefined) return;
    const group = { title: groupTitle, brokenBefore: this.tally.broken };
    this.#groups = [...this.#groups.slice(0, groupIndent.length / 2), group];
  }

  #takeResult(depth: number, mark: string, title: string, isSkipOrTodo: boolean): void {
    const opened = this.#groups[depth];
    this.#groups = this.#groups.slice(0, depth);
    const test = { name: [...this.#groups.map((one) => one.title), title].join(NESTING), file: "" };
    if (opened?.title === title) {
      const failsByItself = mark === "✖" && this.tally.broken === opened.brokenBefore;
      if (mark === "﹣") this.tally.record("skipped", test);
      else if (failsByItself && !isSkipOrTodo) this.tally.record("failed", test);
    } else if (isSkipOrTodo) {
      this.tally.record("skipped", test);
    } else if (mark === "✖") {
      this.tally.record("failed", test);
    } else if (depth > 0 || !isFilePlaceholder(title, this.#cwd)) {
      this.tally.record("passed", test);
    }
  }
}
