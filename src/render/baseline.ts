import { baselineCommand } from "../gate/base-tests.ts";
import type { BaseComparison } from "../gate/compare.ts";
import { count, listOf } from "../support/text.ts";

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
  const uncompared = testCounts.filter(({ base }) => base === null).map(({ task }) => task);
  const outdated = uncompared.filter((name) => baselines.some(({ task }) => task === name));
  const lacking = uncompared.filter((name) => !outdated.includes(name));
  if (lacking.length > 0)
    lines.push(
      `fewer-tests: not compared for ${listOf(lacking, 10)}; no run of the base's content is recorded`,
    );
  if (outdated.length > 0)
    lines.push(
      `fewer-tests: not compared for ${listOf(outdated, 10)}; the base may have changed its tests since`,
    );
  const unnamed = testChanges
    .filter(({ task, comparedWithBase }) => !comparedWithBase && !lacking.includes(task))
    .map(({ task }) => task);
  if (unnamed.length > 0)
    lines.push(
      `test names: not compared for ${listOf(unnamed, 10)}; its runs do not both name their tests`,
    );
  if (uncompared.length > 0)
    lines.push(`to compare them, first: ${baselineCommand(uncompared, mergeBase)}`);
  return lines;
}
