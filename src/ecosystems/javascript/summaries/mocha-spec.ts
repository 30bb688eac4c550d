import { type NamedTest, NESTING, type TestOutcome } from "../../../test-results/test-list.ts";

const RESULT = /^([✔✓√-]|\d+\)) (.+)/;
/** Only a slow test has one. */
const DURATION = / \(\d+ms\)$/;

/**
 * Reads the names in Mocha's `spec` output. A `describe` is a plain line, two spaces in from its
 * parent, so most of the work is to tell it from what the tests print.
 */
export class MochaSpec {
  #groups: string[] = [];
  /** Mocha prints a blank line before each top-level `describe`. */
  #mayStartGroup = true;
  #isInObject = false;

  blankLine(): void {
    this.#mayStartGroup = true;
  }

  line(text: string): NamedTest | undefined {
    const content = text.trimStart();
    const indent = text.length - content.length;
    if (indent === 0) {
      // `console.log` indents the fields of an object by two, as Mocha does a title.
      this.#isInObject = text.endsWith("{") || text.endsWith("[");
      return undefined;
    }
    const depth = indent / 2 - 1;
    if (!Number.isInteger(depth)) return undefined;
    const [, mark, title] = RESULT.exec(content) ?? [];
    if (mark && title) return this.#takeResult(mark, title, depth);

    const isStackFrame = /^at .*(?::\d+:\d+|<anonymous>|index \d+)\)?(?: \{)?$/.test(content);
    if (this.#isInObject || isStackFrame || !this.#fits(depth)) return undefined;
    this.#groups = [...this.#groups.slice(0, depth), content];
    this.#mayStartGroup = false;
    return undefined;
  }

  #fits(depth: number): boolean {
    return depth === 0 ? this.#mayStartGroup : depth <= this.#groups.length;
  }

  #takeResult(mark: string, title: string, depth: number): NamedTest | undefined {
    const outcome = outcomeOf(mark);
    // A printed list, as in "  - item", is not where a test of the open groups would be.
    if (outcome !== "passed" && !this.#fits(depth)) return undefined;
    this.#isInObject = false;
    this.#mayStartGroup = depth === 0;
    this.#groups = this.#groups.slice(0, depth);
    const name = [...this.#groups, title.replace(DURATION, "")].join(NESTING);
    return { name, file: "", outcome };
  }
}

function outcomeOf(mark: string): TestOutcome {
  if (mark === "-") return "skipped";
  return mark.endsWith(")") ? "failed" : "passed";
}
