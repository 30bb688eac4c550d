import type { TestId } from "../../test-results/test-list.ts";
import type { FormerTest } from "./difference.ts";

const MOST_LISTED = 200;

export interface ChangedTest extends TestId {
  /** What a removed or skipped test has plainly become. */
  now?: FormerTest["now"];
}

export interface ChangedTests {
  count: number;
  /** The first 200. */
  tests: ChangedTest[];
}

/** How a task's tests differ from the base's, and from its earlier failures on the branch. */
export interface TestChanges {
  task: string;
  /** Whether the base's run named its tests. If not, only the branch's failures were followed up. */
  comparedWithBase: boolean;
  added: ChangedTests;
  fixed: ChangedTests;
  removed: ChangedTests;
  skipped: ChangedTests;
}

export function listed(tests: readonly ChangedTest[]): ChangedTests {
  const first = tests.slice(0, MOST_LISTED);
  return {
    count: tests.length,
    tests: first.map(({ name, file, now }) => ({ name, file, ...(now && { now }) })),
  };
}

/** `cart.test.js: adds`, and what it has become. */
export function describeTest(test: ChangedTest, quote = (text: string): string => text): string {
  const label = ({ file, name }: TestId): string => quote([file, name].filter(Boolean).join(": "));
  const { now } = test;
  if (!now) return label(test);
  const target = now.name === test.name ? { ...now, name: "" } : now;
  return `${label(test)} (${now.how} to ${label(now.file === test.file ? { ...now, file: "" } : target)})`;
}
