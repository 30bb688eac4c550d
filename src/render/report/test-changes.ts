import type { ChangedTests } from "../../gate/test-names/changes.ts";
import type { HandoffReport } from "../../report/types.ts";

/** What a reviewer should see first comes first. */
const KINDS = ["removed", "skipped", "flaky", "fixed", "added"] as const;
const TITLES = {
  removed: "Removed",
  skipped: "Now skipped",
  flaky: "Passed and failed on the same inputs",
  fixed: "Fixed",
  added: "Added",
};

export interface TestGroup extends ChangedTests {
  task: string;
  kind: (typeof KINDS)[number];
  title: string;
  /** How many `tests` leaves out. */
  more: number;
}

/** The lists of tests that every format shows. */
export function testGroups({ tasks }: HandoffReport): TestGroup[] {
  return KINDS.flatMap((kind) =>
    tasks.flatMap(({ name: task, testChanges }) => {
      const { count = 0, tests = [] } = testChanges?.[kind] ?? {};
      const more = count - tests.length;
      return count > 0 ? [{ task, kind, title: TITLES[kind], count, tests, more }] : [];
    }),
  );
}

/** "1 removed, 12 added". */
export function testTally(groups: TestGroup[]): string {
  return KINDS.flatMap((kind) => {
    const total = groups.reduce((sum, group) => sum + (group.kind === kind ? group.count : 0), 0);
    return total > 0 ? [`${total} ${kind}`] : [];
  }).join(", ");
}
