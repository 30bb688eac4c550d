import type { TestCounts, TestFailure } from "./types.ts";

export type Outcome = Exclude<keyof TestCounts, "total">;

const KEPT_FAILURES = 5;

/**
 * How much of one line, name or message stays in memory. It is far more than is ever shown, so that
 * a secret which starts in the shown part is still whole when it is masked.
 */
export const KEPT_CHARACTERS = 32_768;

/** Running test counts, and the first failures as their runner worded them. */
export class Tally {
  readonly counts: TestCounts = { total: 0, passed: 0, failed: 0, errored: 0, skipped: 0 };
  readonly failures: TestFailure[] = [];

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

  /** Takes back passes that turned out not to be tests. */
  retractPasses(amount: number): void {
    const retracted = Math.max(0, Math.min(amount, this.counts.passed));
    this.counts.passed -= retracted;
    this.counts.total -= retracted;
  }

  /** Names a failure without counting it. The message can be filled in on the result later. */
  describe(name: string, message = ""): TestFailure {
    const failure = { name, message };
    if (this.failures.length < KEPT_FAILURES) this.failures.push(failure);
    return failure;
  }

  add(other: Tally): void {
    for (const outcome of ["passed", "failed", "errored", "skipped"] as const) {
      this.count(outcome, other.counts[outcome]);
    }
    for (const { name, message } of other.failures) this.describe(name, message);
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
