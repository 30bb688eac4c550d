import { type BaselineSummary, baselineCommand, type TestCount } from "../gate/base-tests.ts";
import type { BaseComparison } from "../gate/compare.ts";
import { count, listOf, withoutRepeats } from "../support/text.ts";

/** What the tests were compared with, unless that is the merge base, and what was not compared. */
export function baselineLines(base: BaseComparison): string[] {
  const { mergeBase, testCounts, baselines = [], testChanges = [] } = base;
  const uncounted = namesOf(testCounts.filter(({ uncountedOnBase }) => uncountedOnBase));
  const uncompared = testCounts.filter(
    ({ base, uncountedOnBase }) => base === null && !uncountedOnBase,
  );
  const hasBaseline = (name: string): boolean => baselines.some(({ task }) => task === name);
  const outdated = namesOf(uncompared).filter(hasBaseline);
  const lacking = namesOf(uncompared).filter((name) => !hasBaseline(name));
  const unnamed = testChanges
    .filter(({ comparedWithBase }) => !comparedWithBase)
    .map(({ task }) => task)
    .filter((task) => !lacking.includes(task) && !uncounted.includes(task));
  return [
    ...baselines.filter(({ commitsBehind }) => commitsBehind > 0).map(olderBaselineText),
    ...notCompared("fewer-tests", uncounted, "the base counts no tests there"),
    ...notCompared("fewer-tests", lacking, "no run of the base's content is recorded"),
    ...notCompared("fewer-tests", outdated, "the base may have changed its tests since"),
    ...notCompared("test names", unnamed, "its runs do not both name their tests"),
    ...howToCompare(uncompared, mergeBase),
  ];
}

function namesOf(counts: TestCount[]): string[] {
  return withoutRepeats(counts.map(({ task }) => task));
}

function olderBaselineText({ task, commit, commitsBehind }: BaselineSummary): string {
  const distance = count(commitsBehind, "commit");
  return `${task}: its baseline is a run of ${commit.slice(0, 7)}, ${distance} before the merge base`;
}

function notCompared(subject: string, tasks: string[], why: string): string[] {
  return tasks.length > 0 ? [`${subject}: not compared for ${listOf(tasks, 10)}; ${why}`] : [];
}

/** A command for each platform. */
function howToCompare(uncompared: TestCount[], mergeBase: string): string[] {
  return withoutRepeats(uncompared.map(({ platform }) => platform)).map((platform) => {
    const there = uncompared.filter((each) => each.platform === platform);
    const where = platform ? ` on ${platform}` : "";
    return `to compare them, first${where}: ${baselineCommand(there, mergeBase)}`;
  });
}
