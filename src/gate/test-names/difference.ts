import { sha256 } from "../../support/digest.ts";
import {
  hasPassed,
  keyOf,
  type NamedTest,
  NESTING,
  type TestId,
  TestList,
} from "../../test-results/test-list.ts";
import { stableKey } from "./outcomes.ts";
import { Pairing } from "./pairing.ts";

type Runs = [before: Iterable<NamedTest>, after: Iterable<NamedTest>];

/** A test of the earlier run. */
export interface FormerTest extends NamedTest {
  /** What it has plainly become. */
  now?: TestId & { how: "moved" | "renamed" };
}

export interface Difference {
  added: NamedTest[];
  /** They failed, and pass under the same name. */
  fixed: NamedTest[];
  /** They ran, and are skipped: by themselves, under a new name, or with a group around them. */
  skipped: FormerTest[];
  removed: FormerTest[];
}

/** What became of one run's tests in another. Tests of one name are counted, and not told apart. */
export function differenceOf(before: Iterable<NamedTest>, after: Iterable<NamedTest>): Difference {
  // Exact names go first, so that of two tests that differ only in a port, the right one is left.
  const [onlyBefore, onlyAfter] = unmatched(unmatched([before, after], keyOf), stableKey);
  const pairing = new Pairing([...onlyBefore], [...onlyAfter]);
  pairing.pairSame();
  const skipped: FormerTest[] = takeSkippedByGroup(pairing);
  dropThoseNowGroups(pairing, after);
  pairing.pairMovedAndRenamed();

  const removed: FormerTest[] = pairing.before;
  const fixed: NamedTest[] = [];
  for (const { before, after, how } of pairing.pairs) {
    const { name, file } = after;
    const former = how === "same" ? before : { ...before, now: { name, file, how } };
    if (after.outcome === "skipped" && before.outcome !== "skipped") skipped.push(former);
    else if (how !== "same") removed.push(former);
    else if (before.outcome === "failed" && hasPassed(after)) fixed.push(after);
  }
  return { added: pairing.after, fixed, skipped, removed };
}

/** The tests that each run has and the other lacks. A test that both have costs only a number. */
function unmatched(
  [before, after]: Runs,
  textOf: (test: NamedTest) => string,
): [TestList, TestList] {
  const surplus = new Map<number, number>();
  const adjust = (test: NamedTest, by: number): number => {
    const digest = digestOf(`${hasPassed(test) ? "passed" : test.outcome}\t${textOf(test)}`);
    const amount = (surplus.get(digest) ?? 0) + by;
    surplus.set(digest, amount);
    return amount;
  };
  const [onlyBefore, onlyAfter] = [new TestList(), new TestList()];
  for (const test of before) adjust(test, 1);
  for (const test of after) if (adjust(test, -1) < 0) onlyAfter.add(test);
  for (const test of before) if (adjust(test, -1) >= 0) onlyBefore.add(test);
  return [onlyBefore, onlyAfter];
}

/** 52 bits. Two of 200,000 tests have the same once in 200,000 comparisons. */
function digestOf(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}

/** node:test, Go and others report a skipped group as one test, and nothing of those in it. */
function takeSkippedByGroup(pairing: Pairing): NamedTest[] {
  const skips = pairing.after.filter(({ outcome }) => outcome === "skipped");
  if (skips.length === 0) return [];
  const groups = new Map(skips.map((group) => [groupKey(group), group]));
  const used = new Set<NamedTest>();
  const skipped: NamedTest[] = [];
  pairing.before = pairing.before.filter((test) => {
    const group = groupKeysAround(test)
      .map((key) => groups.get(key))
      .find(Boolean);
    if (group) used.add(group);
    if (group && test.outcome !== "skipped") skipped.push(test);
    return !group;
  });
  pairing.after = pairing.after.filter((test) => !used.has(test));
  return skipped;
}

/** A group is listed only while it is skipped or fails by itself. Otherwise its tests are. */
function dropThoseNowGroups(pairing: Pairing, after: Iterable<NamedTest>): void {
  if (pairing.before.length === 0) return;
  const notGroups = new Set(pairing.before.map(groupKey));
  for (const test of after) {
    for (const key of groupKeysAround(test)) notGroups.delete(key);
  }
  pairing.before = pairing.before.filter((test) => notGroups.has(groupKey(test)));
}

/** A whole file or class is listed without a name, or with its own. */
function groupKey({ file, name }: TestId): string {
  return `${file}\t${name === file ? "" : name}`;
}

function groupKeysAround({ file, name }: TestId): string[] {
  // Go puts a slash before the name of a subtest.
  const ends = [...name.matchAll(new RegExp(`${NESTING}|/`, "g"))].map(({ index }) => index);
  const ofFile = file === "" ? [] : [`${file}\t`, `\t${file}`];
  return [...ofFile, ...ends.map((end) => `${file}\t${name.slice(0, end)}`)];
}
