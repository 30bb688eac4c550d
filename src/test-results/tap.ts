import { isFilePlaceholder } from "./file-without-tests.ts";
import { isFailureOutsideTests, isScriptPath } from "./not-tests.ts";
import { type LineReader, type Reading, Tally } from "./tally.ts";
import { type Details, type Point, parsePoint } from "./tap-point.ts";
import { having, type NamedTest, NESTING, TestList, type TestOutcome } from "./test-list.ts";

const MAX_DEPTH = 256;
const INDENT = 4;

/** The top-level stream, or one subtest's. */
interface Level {
  points: number;
  highestId: number;
  plan?: { count: number; line: number; trailing: boolean };
  /** Whether a failure has been counted at this level or below. */
  failed: boolean;
  /** Whether a point at this level or below was more than a skip. */
  ran: boolean;
  /** Without the names of their parents, which may come after them. */
  tests: TestList;
  /** The latest point, not yet counted because its details or braced subtests may follow. */
  held?: { point: Point; subtests: Level | undefined; heading: string } | undefined;
}

type TapOutcome = Exclude<TestOutcome, "flaky">;

/** Counts the leaves of TAP 12 to 14 and judges every level, holding one point per level. */
export class TapReader implements LineReader {
  readonly #cwd: string;
  readonly #tally = new Tally();
  #levels: Level[] = [];
  /** Where a YAML block may start, or has started. */
  #yaml: { details: Details; indent: number; openedAt?: number } | undefined;
  #line = 0;
  /** tape names a test in a comment before its assertions, and starts its output with one. */
  #heading: string | undefined;
  #followsVersion = false;
  #sawTap = false;
  #stopped = false;
  #problem: string | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  line(text: string, number: number): void {
    if (this.#stopped) return;
    this.#line = number;
    const unindented = text.trimStart();
    const indent = text.length - unindented.length;
    const content = unindented.trimEnd();
    if (this.#takeYaml(content, indent)) return;

    if (/^bail out!/i.test(content)) {
      this.#stop(`the tests stopped early with "${content}"`);
    } else if (indent % INDENT === 0) {
      this.#takeTap(content, indent / INDENT);
    }
  }

  end(): Reading {
    if (this.#yaml?.openedAt)
      this.#flag('this YAML block has no closing "..."', this.#yaml.openedAt);
    this.#closeStream();
    return this.#sawTap ? { tally: this.#tally, problem: this.#problem } : {};
  }

  #takeYaml(content: string, indent: number): boolean {
    const yaml = this.#yaml;
    if (yaml?.openedAt) {
      if (content === "..." && indent === yaml.indent) this.#yaml = undefined;
      else yaml.details.line(content, indent);
      return true;
    }
    if (yaml && content === "---" && indent > yaml.indent) {
      this.#yaml = { details: yaml.details, indent, openedAt: this.#line };
      return true;
    }
    if (content !== "" && !content.startsWith("#")) this.#yaml = undefined;
    return false;
  }

  #takeTap(content: string, depth: number): void {
    const point = parsePoint(content);
    const plan = /^1\.\.(\d+)\s*(?:#|$)/.exec(content);
    const held = this.#levels[depth]?.held;
    const followsVersion = this.#followsVersion;
    this.#followsVersion = false;
    if ((point || plan) && depth > MAX_DEPTH) {
      this.#stop(`subtests are nested more than ${MAX_DEPTH} levels deep`);
    } else if (point) {
      this.#takePoint(point, depth);
    } else if (plan) {
      this.#takePlan(Number(plan[1]), depth);
    } else if (depth === 0 && /^TAP version \d+$/i.test(content)) {
      this.#closeStream();
      this.#enter(0);
      this.#followsVersion = true;
      this.#heading = undefined;
    } else if (depth === 0 && /^# (?!Subtest\b)/.test(content)) {
      if (followsVersion || this.#heading !== undefined) this.#takeHeading(content.slice(2));
    } else if (held && content === "{") {
      held.point.opensBrace = true;
    } else if (held?.point.opensBrace && content === "}") {
      held.subtests ??= this.#closeBelow(depth);
    }
  }

  #takeHeading(text: string): void {
    this.#heading = text;
    // tape gives a skipped test no point at all.
    const name = /^SKIP (.+)/.exec(text)?.[1];
    if (name) this.#tally.tests.add({ name, file: "", outcome: "skipped" });
  }

  #takePoint(point: Point, depth: number): void {
    // Streams can follow one another, as when a script runs several test files.
    if (depth === 0 && this.#levels[0]?.plan?.trailing) this.#closeStream();
    const level = this.#enter(depth);
    this.#release(depth);
    level.held = { point, subtests: this.#closeBelow(depth), heading: this.#heading ?? "" };
    level.points += 1;
    level.highestId = Math.max(level.highestId, point.id ?? 0);
    this.#yaml = { details: point.details, indent: depth * INDENT };
  }

  #takePlan(count: number, depth: number): void {
    if (depth === 0 && this.#levels[0]?.plan) this.#closeStream();
    const level = this.#enter(depth);
    if (level.plan) this.#flag("a subtest has a second plan");
    level.plan = { count, line: this.#line, trailing: level.points > 0 };
  }

  #enter(depth: number): Level {
    this.#sawTap = true;
    for (;;) {
      const level = this.#levels[depth];
      if (level) return level;
      const parent = this.#levels.length - 1;
      // Counting it now keeps failures in the order of the stream.
      if (!this.#levels[parent]?.held?.point.opensBrace) this.#release(parent);
      this.#levels.push({
        points: 0,
        highestId: 0,
        failed: false,
        ran: false,
        tests: new TestList(),
      });
    }
  }

  /** Counts the point held at `depth`. */
  #release(depth: number): void {
    const level = this.#levels[depth];
    if (!level?.held) return;
    const { point, subtests, heading } = level.held;
    level.held = undefined;

    const { name, details } = point;
    if (subtests) level.tests.addAll(subtests.tests, (test) => within(point, depth, test));
    const outcome = this.#ownOutcome(point, subtests, depth);
    level.failed ||= outcome === "failed" || (subtests?.failed ?? false);
    level.ran ||= subtests?.points ? subtests.ran : outcome !== "skipped";
    if (!outcome) return;

    this.#tally.count(outcome);
    const title = heading && !details.fromNodeTest ? heading + NESTING + name : name;
    const test = { name: title, file: "" };
    if (outcome === "failed") {
      const label = name || `test ${point.id ?? level.points}`;
      this.#tally.describe(label, details.message, { test: { name, file: details.file } });
      if (isFailureOutsideTests(test)) return;
    }
    level.tests.add(having(test, outcome));
  }

  /** What a point adds to its subtests, which count in its place. */
  #ownOutcome(point: Point, subtests: Level | undefined, depth: number): TapOutcome | undefined {
    if (point.isSkipOrTodo) {
      const skipsMidway = subtests?.ran && !point.details.isSuite;
      return !subtests?.points || skipsMidway ? "skipped" : undefined;
    }
    if (!point.ok) return subtests?.failed ? undefined : "failed";
    return subtests || this.#isEmptyGroup(point, depth) ? undefined : "passed";
  }

  #isEmptyGroup({ name, details }: Point, depth: number): boolean {
    if (!details.fromNodeTest) return false;
    return details.isSuite || (depth === 0 && isFilePlaceholder(name, this.#cwd));
  }

  /** Ends every level deeper than `depth`, and returns the outermost of them. */
  #closeBelow(depth: number): Level | undefined {
    let closed: Level | undefined;
    while (this.#levels.length > depth + 1) {
      if (closed) this.#flag("a subtest ends without a result of its own");
      this.#release(this.#levels.length - 1);
      closed = this.#levels.pop();
      if (closed) this.#checkPlan(closed);
    }
    return closed;
  }

  #closeStream(): void {
    const top = this.#closeBelow(-1);
    if (top) this.#tally.tests.addAll(top.tests);
  }

  #checkPlan({ plan, points, highestId }: Level): void {
    if (!plan) {
      this.#flag('the results end without a plan ("1..N"), so they may be cut off');
    } else if (plan.count !== points) {
      this.#flag(`the plan is 1..${plan.count}, but the results number ${points}`, plan.line);
    } else if (highestId > plan.count) {
      // Repeated numbers are let through: node:test writes them.
      this.#flag(
        `the plan is 1..${plan.count}, but a result has the number ${highestId}`,
        plan.line,
      );
    }
  }

  #stop(problem: string): void {
    this.#flag(problem);
    this.#sawTap = true;
    this.#stopped = true;
  }

  #flag(problem: string, line = this.#line): void {
    this.#problem ??= `line ${line}: ${problem}`;
  }
}

/** node-tap and Vitest make each file a top-level test. */
function within({ name, details }: Point, depth: number, test: NamedTest): NamedTest {
  const title = name.replace(/(?<!\s)\s*\{$/, "");
  const isFile = depth === 0 && !details.fromNodeTest && isScriptPath(title);
  return isFile ? { ...test, file: title } : { ...test, name: title + NESTING + test.name };
}
