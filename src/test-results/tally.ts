import { isFailureOutsideTests } from "./not-tests.ts";
import { having, keyOf, type TestId, TestList } from "./test-list.ts";
import type { TestCounts } from "./types.ts";

export type Outcome = Exclude<keyof TestCounts, "total">;

/** More than are shown, since a failure is taken back when its retry passes. */
const KEPT_FAILURES = 50;

/**
 * How much of one line, name or message stays in memory. It is far more than is ever shown, so that
 * a secret which starts in the shown part is still whole when it is masked.
 */
export const KEPT_CHARACTERS = 32_768;

/** A failure as its runner worded it. */
export interface Failure {
  name: string;
  message: string;
  /** Absent where no single test could be run again. */
  test?: TestId | undefined;
  /** Absent in a report, which does not say who wrote it. */
  runner?: string | undefined;
}

/** Running test counts, the tests' names and the first failures. */
export class Tally {
  readonly counts: TestCounts = { total: 0, passed: 0, failed: 0, errored: 0, skipped: 0 };
  readonly tests = new TestList();
  failures: Failure[] = [];
  /** What is in `counts` and needs no name of its own: parents of tests, and skipped subtests. */
  readonly nonTests = { passed: 0, skipped: 0 };
  /** The tests that a report lists as failing and then as passing. They count as passes. */
  readonly retried: string[] = [];

  /** Whether tests that ran may be among the skips, since unittest prints an `s` for a subtest too. */
  mayHideSubtests = false;

  /** The tests that failed or errored. */
  get broken(): number {
    return this.counts.failed + this.counts.errored;
  }

  /** Ignores an amount below one, which a runner's own arithmetic can leave. */
  count(outcome: Outcome, amount = 1): void {
    if (!(amount > 0)) return;
    // An absurd number in a report must not grow into one that JSON cannot hold.
    const bounded = Math.min(amount, 2 ** 32);
    this.counts[outcome] += bounded;
    this.counts.total += bounded;
  }

  /** Takes back what turned out not to be tests. */
  retract(outcome: Outcome, amount = 1): void {
    const retracted = Math.max(0, Math.min(amount, this.counts[outcome]));
    this.counts[outcome] -= retracted;
    this.counts.total -= retracted;
  }

  /** Counts one test and lists it. `failure` is kept if it failed. */
  record(outcome: Outcome, test: TestId, failure?: Failure): void {
    this.count(outcome);
    const hasFailed = outcome === "failed" || outcome === "errored";
    if (hasFailed && failure) this.describe(failure.name, failure.message, failure);
    if (hasFailed && isFailureOutsideTests(test)) return;
    this.tests.add(having(test, hasFailed ? "failed" : outcome));
  }

  /** Lets the last try of a test stand for the first, which was recorded. */
  replaceWithRetry(
    first: { outcome: Outcome },
    last: Failure & { outcome: Outcome; test: TestId },
  ): void {
    const { outcome, test } = last;
    // A retry that skips has not shown that the test works.
    if (outcome === "skipped") return;
    this.retract(first.outcome);
    this.count(outcome);
    this.tests.amend(having(test, outcome === "passed" ? "flaky" : "failed"));
    if (outcome === "passed") {
      this.retried.push(last.name);
      this.failures = this.failures.filter((one) => !one.test || keyOf(one.test) !== keyOf(test));
    } else if (first.outcome === "passed") {
      this.describe(last.name, last.message, last);
    }
  }

  /** Names a failure without counting it. The message can be filled in on the result later. */
  describe(name: string, message = "", origin: Pick<Failure, "test" | "runner"> = {}): Failure {
    const failure = { name, message, test: origin.test, runner: origin.runner };
    if (this.failures.length < KEPT_FAILURES) this.failures.push(failure);
    return failure;
  }

  /** Adds another tally, each of its tests as `change` gives it. */
  add(other: Tally, change?: <Test extends TestId>(test: Test) => Test): void {
    for (const outcome of ["passed", "failed", "errored", "skipped"] as const) {
      this.count(outcome, other.counts[outcome]);
    }
    for (const { name, message, test, runner } of other.failures) {
      this.describe(name, message, { test: test && change ? change(test) : test, runner });
    }
    this.tests.addAll(other.tests, change);
    this.nonTests.passed += other.nonTests.passed;
    this.nonTests.skipped += other.nonTests.skipped;
    this.mayHideSubtests ||= other.mayHideSubtests;
    for (const name of other.retried) this.retried.push(name);
  }
}

/** What one source of test results held. Both are absent when it held nothing of the kind. */
export interface Reading {
  tally?: Tally | undefined;
  /** Why the source cannot be trusted. */
  problem?: string | undefined;
}

export interface LineReader {
  line(text: string, number: number): void;
  end(): Reading;
}

/** Sums the tallies and keeps the first problem. */
export function combine(readings: Reading[]): Reading {
  const combined: Reading = {};
  for (const { tally, problem } of readings) {
    combined.problem ??= problem;
    if (!tally) continue;
    combined.tally ??= new Tally();
    combined.tally.add(tally);
  }
  return combined;
}
