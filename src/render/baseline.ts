import { baselineCommand, type TestCount } from "../gate/base-tests.ts";
import type { BaseComparison } from "../gate/compare.ts";
import { count, listOf, withoutRepeats } from "../support/text.ts";

/** What the tests were compared with, unless that is the merge base, and what was not compared. */
export function baselineLines({
  mergeBase,
  testCounts,
  baselines = [],
  testChanges = [],
}: BaseComparison): string[] {
  const lines = baselines
    .filter(({ commitsBehind }) => commitsBehind > 0)
    .map(
      ({ task, commit, commitsBehind }) =>
        `${task}: its baseline is a run of ${commit.slice(0, 7)}, ${count(commitsBehind, "commit")} before the merge base`,
    );
  const namesOf = (some: TestCount[]): string[] => withoutRepeats(some.map(({ task }) => task));
  const uncounted = namesOf(testCounts.filter(({ uncountedOnBase }) => uncountedOnBase));
  const comparable = testCounts.filter(
    ({ base, uncountedOnBase }) => base === null && !uncountedOnBase,
  );
  const uncompared = namesOf(comparable);
  const outdated = uncompared.filter((name) => baselines.some(({ task }) => task === name));
  const lacking = uncompared.filter((name) => !outdated.includes(name));
  if (uncounted.length > 0)
    lines.push(
      `fewer-tests: not compared for ${listOf(uncounted, 10)}; the base counts no tests there`,
    );
  if (lacking.length > 0)
    lines.push(
      `fewer-tests: not compared for ${listOf(lacking, 10)}; no run of the base's content is recorded`,
    );
  if (outdated.length > 0)
    lines.push(
      `fewer-tests: not compared for ${listOf(outdated, 10)}; the base may have changed its tests since`,
    );
  const unnamed = testChanges
    .filter(({ comparedWithBase }) => !comparedWithBase)
    .map(({ task }) => task)
    .filter((task) => !lacking.includes(task) && !uncounted.includes(task));
  if (unnamed.length > 0)
    lines.push(
      `test names: not compared for ${listOf(unnamed, 10)}; its runs do not both name their tests`,
    );
  for (const platform of withoutRepeats(comparable.map(({ platform }) => platform))) {
    const there = comparable.filter((each) => each.platform === platform);
    const where = platform ? ` on ${platform}` : "";
    lines.push(`to compare them, first${where}: ${baselineCommand(there, mergeBase)}`);
  }
  return lines;
}
