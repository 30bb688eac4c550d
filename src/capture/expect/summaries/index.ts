import { combine, type LineReader } from "../tally.ts";
import { CargoSummary } from "./cargo.ts";
import { CtestSummary } from "./ctest.ts";
import { GoSummary } from "./go.ts";
import { JestSummary } from "./jest.ts";
import { MochaSummary } from "./mocha.ts";
import { NodeTestSummary } from "./node-test.ts";
import { PytestSummary } from "./pytest.ts";
import { SurefireSummary } from "./surefire.ts";
import { UnittestSummary } from "./unittest.ts";
import { VitestSummary } from "./vitest.ts";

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
