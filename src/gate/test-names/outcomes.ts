import {
  hasPassed,
  type NamedTest,
  type TestId,
  type TestOutcome,
} from "../../test-results/test-list.ts";
import { stableName } from "./stable-name.ts";

/** The same for a test in any two runs. */
export function stableKey({ file, name }: TestId): string {
  return `${stableName(file)}\t${stableName(name)}`;
}

export function withOutcome(outcome: TestOutcome, tests: Iterable<NamedTest>): NamedTest[] {
  const found: NamedTest[] = [];
  for (const test of tests) if (test.outcome === outcome) found.push(test);
  return found;
}

/** The keys of those `wanted` that pass in a run, with no test of the same name failing there. */
export function passingKeys(wanted: Iterable<TestId>, tests: Iterable<NamedTest>): Set<string> {
  const keys = new Set(Array.from(wanted, stableKey));
  const passing = new Set<string>();
  if (keys.size === 0) return passing;
  for (const test of tests) {
    const key = stableKey(test);
    if (test.outcome === "failed") keys.delete(key);
    if (hasPassed(test) && keys.has(key)) passing.add(key);
  }
  return new Set([...passing].filter((key) => keys.has(key)));
}
