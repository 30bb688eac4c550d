import type { Expect } from "../../registry/types.ts";
import type { Tally } from "../../test-results/tally.ts";
import type { Unmet } from "../../test-results/types.ts";

const MOST_NAMES = 5;

export function namesReport({ junit, tap, trx }: Expect): boolean {
  return tap === true || [junit, tap, trx].some((paths) => Boolean(paths?.length));
}

/** `complete` is false when a report is missing or invalid, so that more tests may have run. */
export function judgeCounts(
  expect: Expect,
  tally: Tally,
  complete: boolean,
  shown: (name: string) => string,
): Unmet[] {
  const { total, skipped } = tally.counts;
  const { minTests = namesReport(expect) ? 1 : 0, maxSkipped } = expect;
  const executed = total - skipped;
  const unmet: Unmet[] = [];
  if (tally.broken > 0) unmet.push({ code: "tests-failed", failed: tally.broken, total });
  if (tally.retried.length > 0 && !expect.retries) {
    const names = tally.retried.slice(0, MOST_NAMES).map(shown);
    unmet.push({ code: "tests-retried", names, retried: tally.retried.length });
  }
  if (complete && executed < minTests) {
    const doubt = tally.mayHideSubtests && { mayHideSubtests: true as const };
    unmet.push({ code: "too-few-tests", executed, minTests, ...doubt });
  }
  if (maxSkipped !== undefined && skipped > maxSkipped) {
    unmet.push({ code: "too-many-skipped", skipped, maxSkipped });
  }
  return unmet;
}
