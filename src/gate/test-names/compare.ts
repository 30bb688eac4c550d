import type { Project } from "../../project/project.ts";
import type { Layout } from "../../store/layout.ts";
import { type RunTests, readTests } from "../../store/test-lists.ts";
import { hasPassed, type TestId } from "../../test-results/test-list.ts";
import type { Finding } from "../../verdict/findings.ts";
import type { Base } from "../base.ts";
import type { TestComparison } from "../base-tests.ts";
import { formerFailures } from "./branch-failures.ts";
import { listed, type TestChanges } from "./changes.ts";
import { type Difference, differenceOf, type FormerTest } from "./difference.ts";
import { lostTestFindings, unreadableList } from "./findings.ts";
import { stableKey, withOutcome } from "./outcomes.ts";

type SinceBase = Difference & { unnamed: FormerTest[] };

const NOT_COMPARED: SinceBase = { added: [], fixed: [], removed: [], skipped: [], unnamed: [] };

/** Compares a passing run's tests by name with its baseline's, and with the branch's failures. */
export async function compareTestNames(
  project: Project,
  base: Base,
  { task, run, baseline }: TestComparison,
  otherHistories: readonly Layout[] = [],
): Promise<{ changes: TestChanges; findings: Finding[] }> {
  const now = await readTests(project.layout, run);
  const then = baseline && (await readTests(baseline.layout, baseline.run));
  const isComparable = now.kind === "intact" && then?.kind === "intact" && namesPasses(then);
  const ofBase =
    isComparable && baseline ? sinceBase(then, now, baseline.isBranchsDoing) : NOT_COMPARED;

  const lostFromBase = new Set([ofBase.removed, ofBase.skipped].flat().map(stableKey));
  const failures =
    now.kind === "intact"
      ? await formerFailures(
          [...otherHistories, project.layout],
          base,
          { ...now, run },
          lostFromBase,
        )
      : NOT_COMPARED;
  // To try a test that the base skips, and skip it again, loses nothing.
  const skippedOnBase =
    then?.kind === "intact" && failures.skipped.length > 0
      ? withOutcome("skipped", then.tests)
      : [];
  const lost = {
    skipped: ofBase.skipped,
    failedAndSkipped: without(failures.skipped, [ofBase.skipped, skippedOnBase].flat()),
    failedAndRemoved: without(failures.removed, ofBase.skipped),
    removed: without(ofBase.removed, failures.removed),
    unnamed: ofBase.unnamed,
  };
  return {
    changes: {
      task: task.name,
      comparedWithBase: isComparable,
      added: listed(ofBase.added),
      fixed: listed([ofBase.fixed, without(failures.fixed, ofBase.fixed)].flat()),
      removed: listed([lost.failedAndRemoved, lost.removed].flat()),
      skipped: listed([lost.skipped, lost.failedAndSkipped].flat()),
    },
    findings: [
      ...(now.kind === "damaged" ? [unreadableList(task.name, now.cause, "own")] : []),
      ...(then?.kind === "damaged" ? [unreadableList(task.name, then.cause, "base")] : []),
      ...lostTestFindings(task.name, lost),
    ],
  };
}

/** Pure. What the runner counted without naming decides what a missing name means. */
export function sinceBase(
  then: RunTests,
  now: RunTests,
  isBranchsDoing: (test: TestId) => boolean,
): SinceBase {
  const difference = differenceOf(then.tests, now.tests);
  const added = difference.added.filter(isBranchsDoing);
  const skipped = difference.skipped.filter(isBranchsDoing);
  const removed = difference.removed.filter(isBranchsDoing);
  const result = { ...difference, added, skipped, removed, unnamed: [] };
  const missing = removed.filter((test) => !test.now && test.outcome !== "skipped");
  const renamed = removed.filter((test) => test.now);
  // nextest names no skipped test, and Jest none in a file whose tests are all skipped.
  if (now.unnamed.skipped > then.unnamed.skipped) {
    return { ...result, skipped: [skipped, missing].flat(), removed: renamed };
  }
  const namesFewer = now.unnamed.passed > then.unnamed.passed;
  return namesFewer ? { ...result, removed: renamed, unnamed: missing } : result;
}

/** False for a runner that names only its failures and skips. */
function namesPasses({ tests, unnamed }: RunTests): boolean {
  for (const test of tests) if (hasPassed(test)) return true;
  return unnamed.passed === 0;
}

function without<Test extends TestId>(tests: Test[], others: TestId[]): Test[] {
  if (others.length === 0) return tests;
  const keys = new Set(others.map(stableKey));
  return tests.filter((test) => !keys.has(stableKey(test)));
}
