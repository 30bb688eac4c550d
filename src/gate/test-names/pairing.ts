import { MASK } from "../../capture/mask.ts";
import { remembered } from "../../support/memo.ts";
import { type NamedTest, NESTING } from "../../test-results/test-list.ts";
import { similarity } from "./similarity.ts";
import { stableName } from "./stable-name.ts";

const LEAST_SIMILARITY = 0.6;
/** Comparing each test with each other one is left out where it would take more than this. */
const MOST_COMPARISONS = 100_000;

export interface Pair {
  before: NamedTest;
  after: NamedTest;
  how: "same" | "moved" | "renamed";
}

/** Pairs the tests of two runs that did not match outright. Each rule takes what the last one left. */
export class Pairing {
  readonly pairs: Pair[] = [];
  before: NamedTest[];
  after: NamedTest[];

  constructor(before: NamedTest[], after: NamedTest[]) {
    this.before = before;
    this.after = after;
  }

  pairSame(): void {
    this.#pairBy("same", ({ file, name }) => `${file}\t${name}`);
    this.#pairBy("same", ({ file, name }) => `${stableName(file)}\t${stableName(name)}`);
    // A variable can be a secret on one machine only, as POSTGRES_PASSWORD=postgres is in CI.
    if ([this.before, this.after].some((tests) => tests.some(isMasked))) {
      this.#pairBest(
        "same",
        () => "",
        (a, b) => Number(fitsMask(a, b) || fitsMask(b, a)),
      );
    }
  }

  pairMovedAndRenamed(): void {
    this.#pairBy("moved", ({ name }) => stableName(name));
    this.#pairBy("renamed", (test) => `${test.file}\t${titleOf(test)}`);
    this.#pairBest("moved", titleOf, (_, __, choices) => Number(choices === 1));
    this.#pairBest(
      "renamed",
      ({ file }) => file,
      (a, b) => Math.min(similarity(titleOf(a), titleOf(b)), similarity(a.name, b.name)),
    );
  }

  /** Tests with the same key are paired in their order. */
  #pairBy(how: Pair["how"], keyOf: (test: NamedTest) => string): void {
    if (this.before.length === 0) return;
    const waiting = groupBy(this.after.toReversed(), keyOf);
    this.#pairWith(how, (test) => waiting.get(keyOf(test))?.pop());
  }

  /** Among the tests with the same key, pairs each with the one that scores best, if well enough. */
  #pairBest(
    how: Pair["how"],
    keyOf: (test: NamedTest) => string,
    score: (before: NamedTest, after: NamedTest, choices: number) => number,
  ): void {
    if (this.before.length === 0) return;
    const waiting = groupBy(this.after, keyOf);
    let comparisonsLeft = MOST_COMPARISONS;
    this.#pairWith(how, (test) => {
      const choices = waiting.get(keyOf(test)) ?? [];
      if (choices.length > comparisonsLeft) return undefined;
      comparisonsLeft -= choices.length;
      const scores = choices.map((choice) => score(test, choice, choices.length));
      const best = scores.reduce((most, one) => Math.max(most, one), 0);
      return best >= LEAST_SIMILARITY ? choices.splice(scores.indexOf(best), 1)[0] : undefined;
    });
  }

  #pairWith(how: Pair["how"], take: (test: NamedTest) => NamedTest | undefined): void {
    const taken = new Set<NamedTest>();
    this.before = this.before.filter((before) => {
      const after = take(before);
      if (!after) return true;
      taken.add(after);
      // Node 20 names no file where later versions do.
      const isSame = before.name === after.name && (before.file === "" || after.file === "");
      this.pairs.push({ before, after, how: isSame ? "same" : how });
      return false;
    });
    this.after = this.after.filter((test) => !taken.has(test));
  }
}

function groupBy(tests: NamedTest[], keyOf: (test: NamedTest) => string): Map<string, NamedTest[]> {
  const groups = new Map<string, NamedTest[]>();
  for (const test of tests) remembered(groups, keyOf(test), () => []).push(test);
  return groups;
}

export function titleOf({ name }: Pick<NamedTest, "name">): string {
  return name.split(NESTING).at(-1) ?? name;
}

function isMasked({ file, name }: NamedTest): boolean {
  return file.includes(MASK) || name.includes(MASK);
}

/** Whether `plain` reads as `masked` does, with some text for each mask. */
function fitsMask(masked: NamedTest, plain: NamedTest): boolean {
  const [first = "", ...parts] = `${masked.file}\t${masked.name}\n`.split(MASK);
  const text = `${plain.file}\t${plain.name}\n`;
  let end = text.startsWith(first) && parts.length > 0 ? first.length : -1;
  for (const part of parts) {
    const at = end < 0 ? -1 : text.indexOf(part, end + 1);
    end = at < 0 ? -1 : at + part.length;
  }
  return end === text.length;
}
