import { combine, type LineReader } from "../test-results/tally.ts";
import { CtestSummary } from "./cmake/summaries/ctest.ts";
import { GoSummary } from "./go/summaries/go.ts";
import { SurefireSummary } from "./java/summaries/surefire.ts";
import { JestSummary } from "./javascript/summaries/jest.ts";
import { MochaSummary } from "./javascript/summaries/mocha.ts";
import { NodeTestSummary } from "./javascript/summaries/node-test.ts";
import { VitestSummary } from "./javascript/summaries/vitest.ts";
import { PytestSummary } from "./python/summaries/pytest.ts";
import { UnittestSummary } from "./python/summaries/unittest.ts";
import { CargoSummary } from "./rust/summaries/cargo.ts";

/** Sums the summaries of every known runner, since one command can start several. */
export function createSummaryReader(cwd: string): LineReader {
  const summaries = [
    new VitestSummary(),
    new JestSummary(),
    new MochaSummary(),
    new NodeTestSummary(cwd),
    new PytestSummary(),
    new UnittestSummary(),
    new CargoSummary(),
    new GoSummary(),
    new SurefireSummary(),
    new CtestSummary(),
  ];
  return {
    line(text) {
      const trimmed = text.trimEnd();
      if (trimmed === "") return;
      for (const summary of summaries) summary.line(trimmed);
    },
    end: () => combine(summaries.map((summary) => summary.end())),
  };
}
