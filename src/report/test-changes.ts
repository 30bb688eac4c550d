import { type ChangedTests, listed, type TestChanges } from "../gate/test-names/changes.ts";
import { passingKeys, stableKey, withOutcome } from "../gate/test-names/outcomes.ts";
import type { VerifyReport } from "../gate/verify.ts";
import { listRuns, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { readTests } from "../store/test-lists.ts";
import type { NamedTest, TestList } from "../test-results/test-list.ts";

const MOST_RUNS = 20;
const NONE = listed([]);

export interface ReportedTests extends Omit<TestChanges, "task"> {
  /** They passed and failed on the same inputs: in two runs, or on a retry. */
  flaky: ChangedTests;
}

/** Null if there is nothing to tell. `run` must be of the current inputs. */
export async function reportedTests(
  layout: Layout,
  run: RunRecord,
  { base }: VerifyReport,
): Promise<ReportedTests | null> {
  const changes = base?.testChanges.find(({ task }) => task === run.task);
  const flaky = listed(run.testList ? await flakyTests(layout, run) : []);
  if (!changes && flaky.count === 0) return null;
  const {
    comparedWithBase = false,
    added = NONE,
    fixed = NONE,
    removed = NONE,
    skipped = NONE,
  } = changes ?? {};
  return { comparedWithBase, added, fixed, removed, skipped, flaky };
}

async function flakyTests(layout: Layout, run: RunRecord): Promise<NamedTest[]> {
  const lists = await listsOnSameInputs(layout, run);
  const flaky = new Map<string, NamedTest>();
  const failures = lists.flatMap((list) => withOutcome("failed", list));
  for (const list of lists) {
    const passing = passingKeys(failures, list);
    for (const test of failures) if (passing.has(stableKey(test))) flaky.set(stableKey(test), test);
    for (const test of list) if (test.outcome === "flaky") flaky.set(stableKey(test), test);
  }
  return [...flaky.values()];
}

/** A test that fails on one platform only is broken there, and not flaky. */
async function listsOnSameInputs(layout: Layout, run: RunRecord): Promise<TestList[]> {
  const fingerprint = shortFingerprint(run.fingerprint ?? "");
  const names = listRuns(layout, run.task).filter(
    (other) =>
      other.fingerprint === fingerprint &&
      other.platform === run.platform &&
      (other.outcome === "passed" || other.outcome === "failed"),
  );
  const lists: TestList[] = [];
  const seen = new Set<string | null | undefined>();
  for (const name of names.slice(-MOST_RUNS)) {
    const read = readRun(layout, run.task, name);
    if (read.kind !== "intact" || seen.has(read.record.testList?.hash)) continue;
    seen.add(read.record.testList?.hash);
    const tests = await readTests(layout, read.record);
    if (tests.kind === "intact") lists.push(tests.tests);
  }
  return lists;
}
