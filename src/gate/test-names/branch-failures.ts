import type { Layout } from "../../store/layout.ts";
import type { RunRecord } from "../../store/record.ts";
import { type RunTests, readTests } from "../../store/test-lists.ts";
import { hasPassed, type NamedTest } from "../../test-results/test-list.ts";
import type { Base } from "../base.ts";
import { BaseChanges, runsSinceFirstFailure } from "./branch-runs.ts";
import { type Difference, differenceOf, type FormerTest } from "./difference.ts";
import { passingKeys, stableKey, withOutcome } from "./outcomes.ts";

export type FormerFailures = Omit<Difference, "added">;

/**
 * What became of the tests that failed on this branch. `lostFromBase` are the keys of the base's
 * tests that the branch has removed or skipped, for which the base cannot be the cause.
 */
export async function formerFailures(
  histories: readonly Layout[],
  base: Base,
  now: RunTests & { run: RunRecord },
  lostFromBase: ReadonlySet<string>,
): Promise<FormerFailures> {
  const baseChanges = new BaseChanges(base);
  const fixed = new Map<string, NamedTest>();
  const lost = new Map<string, { test: FormerTest; as: "removed" | "skipped" }>();

  for (const { run, layout } of await runsSinceFirstFailure(histories, base, now.run)) {
    if (run.status !== "failed" && lost.size === 0) continue;
    const then = await readTests(layout, run);
    if (then.kind !== "intact") continue;
    // A test that passed before it went was not removed for failing.
    const lostTests = [...lost.values()].map(({ test }) => test);
    for (const key of passingKeys(lostTests, then.tests)) lost.delete(key);

    const failures = withOutcome("failed", then.tests).filter((test) => !lost.has(stableKey(test)));
    const passing = passingKeys(failures, now.tests);
    for (const test of failures) {
      const isFixed = passing.has(stableKey(test)) && run.fingerprint !== now.run.fingerprint;
      if (isFixed) fixed.set(stableKey(test), test);
    }
    if (failures.every((test) => passing.has(stableKey(test))) || !namesAsMany(now, then)) continue;

    const difference = differenceOf(then.tests, now.tests);
    for (const as of ["removed", "skipped"] as const) {
      for (const test of difference[as]) {
        const key = stableKey(test);
        const hasMoved = as === "removed" && test.now?.how === "moved";
        if (test.outcome !== "failed" || passing.has(key) || hasMoved) continue;
        const isExplained = !lostFromBase.has(key) && (await baseChanges.mayExplain(run, test));
        if (!isExplained) lost.set(key, { test, as });
      }
    }
  }
  const lostAs = (as: string): FormerTest[] =>
    [...lost.values()].filter((one) => one.as === as).map(({ test }) => test);
  return { fixed: [...fixed.values()], removed: lostAs("removed"), skipped: lostAs("skipped") };
}

/** False for a runner that names only its failures, where a pass would look like a removal. */
function namesAsMany(now: RunTests, then: RunTests): boolean {
  if (now.unnamed.passed === 0) return true;
  if (now.unnamed.passed > then.unnamed.passed) return false;
  for (const test of then.tests) if (hasPassed(test)) return true;
  return false;
}
