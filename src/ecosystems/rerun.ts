import { NESTING, type TestId } from "../test-results/test-list.ts";

/** How one test runner runs a single test. */
export interface Rerun {
  /** The `runner` of its summary. */
  runner: string;
  /** Matches the word that starts it. */
  program: RegExp;
  /** A word that must follow, as `test` follows `go`. */
  subcommand?: string;
  /** What to start where the task reaches the runner through a recipe that we do not read. */
  usual?: string[];
  /** From the arguments that the task gives it. Undefined if this test cannot run alone. */
  args(test: TestId, args: string[]): string[] | undefined;
}

export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Runners join a test's titles with a space or a `>`, depending on their version. */
export function titlesPattern({ name }: TestId): string {
  const pattern = `${name.split(NESTING).map(literalPattern).join(".+")}$`;
  // A test named "--help" must not be taken for a flag.
  return pattern.replace(/^-/, "[-]");
}
