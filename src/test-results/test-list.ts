import { gunzipSync, gzipSync } from "node:zlib";

/** `flaky` is a pass on a retry. A todo is `skipped`, and an error is `failed`. */
const TEST_OUTCOMES = ["passed", "failed", "skipped", "flaky"] as const;
export type TestOutcome = (typeof TEST_OUTCOMES)[number];

/** Stands between a group's title and the titles inside it. */
export const NESTING = " > ";

export interface TestId {
  name: string;
  /** Or its package, class or crate, where the runner names no file. Empty if it names none. */
  file: string;
}

export interface NamedTest extends TestId {
  outcome: TestOutcome;
}

const MOST_TESTS = 1_000_000;
const MOST_CHARACTERS = 2 ** 28;
const BLOCK_BYTES = 2 ** 15;
const NO_BYTES = Buffer.alloc(0);

/** The tests of a run. They are held compressed, so that 200,000 take a few megabytes. */
export class TestList {
  readonly #blocks: Buffer[] = [];
  /** The latest lines. As text, each would keep alive the piece of the report that it was cut from. */
  #recent = NO_BYTES;
  #recentBytes = 0;
  #size = 0;
  #characters = 0;
  readonly #amended = new Map<string, TestOutcome>();

  /** Past the limit it holds no test at all: a part would make the others look removed. */
  get isTooLong(): boolean {
    return this.#size > MOST_TESTS || this.#characters > MOST_CHARACTERS;
  }

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  add(test: NamedTest): void {
    const line = lineOf(test);
    this.#size += 1;
    this.#characters += line.length;
    if (!this.isTooLong) this.#push(`${line}\n`);
  }

  /** Gives another outcome to a test that was added, as when a retry passes. */
  amend(test: NamedTest): void {
    this.#amended.set(keyOf(test), test.outcome);
  }

  /** Adds another list's tests, each as `change` gives it. */
  addAll(other: TestList, change?: (test: NamedTest) => NamedTest): void {
    if (!other.isTooLong && (change || other.#amended.size > 0)) {
      for (const test of other) this.add(change ? change(test) : test);
      return;
    }
    this.#size += other.#size;
    this.#characters += other.#characters;
    if (other.#blocks.length > 0) this.#compress();
    for (const block of other.#blocks) this.#blocks.push(block);
    this.#push(other.#recentText());
  }

  *[Symbol.iterator](): Iterator<NamedTest> {
    if (this.isTooLong) return;
    for (const block of this.#blocks) yield* this.#parse(gunzipSync(block).toString());
    yield* this.#parse(this.#recentText());
  }

  *#parse(text: string): Generator<NamedTest> {
    for (const line of text.split("\n")) {
      const test = parseLine(line);
      if (!test) continue;
      const outcome = this.#amended.size > 0 && this.#amended.get(keyOf(test));
      yield outcome ? { ...test, outcome } : test;
    }
  }

  #recentText(): string {
    return this.#recent.toString("utf8", 0, this.#recentBytes);
  }

  #push(lines: string): void {
    const needed = this.#recentBytes + Buffer.byteLength(lines);
    if (needed > this.#recent.length)
      this.#recent = Buffer.concat([this.#recent, Buffer.alloc(needed)]);
    this.#recentBytes += this.#recent.write(lines, this.#recentBytes);
    if (this.#recentBytes >= BLOCK_BYTES) this.#compress();
  }

  #compress(): void {
    const block = gzipSync(this.#recent.subarray(0, this.#recentBytes), { level: 1 });
    // The copy frees zlib's own buffer, of which the result is a small part.
    this.#blocks.push(Buffer.from(block));
    this.#recentBytes = 0;
  }
}

/** Not `{ ...test, outcome }`, for which V8 makes garbage that costs 30 MB over 200,000 tests. */
export function having({ name, file }: TestId, outcome: TestOutcome): NamedTest {
  return { name, file, outcome };
}

export function keyOf({ file, name }: TestId): string {
  return `${oneField(file)}\t${oneField(name)}`;
}

/** `outcome`, `file` and `name`, with tabs between them. */
export function lineOf(test: NamedTest): string {
  return `${test.outcome}\t${keyOf(test)}`;
}

export function parseLine(line: string): NamedTest | undefined {
  const [word, file, name] = line.split("\t");
  const outcome = TEST_OUTCOMES.find((known) => known === word);
  return outcome && file !== undefined && name !== undefined ? { name, file, outcome } : undefined;
}

export function hasPassed({ outcome }: NamedTest): boolean {
  return outcome === "passed" || outcome === "flaky";
}

function oneField(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").trim();
}
