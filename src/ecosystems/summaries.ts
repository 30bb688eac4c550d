import { combine, type LineReader } from "../test-results/tally.ts";
import { CtestSummary } from "./cmake/summaries/ctest.ts";
import { DotnetSummary } from "./dotnet/summaries/dotnet.ts";
import { GoSummary } from "./go/summaries/go.ts";
import { SurefireSummary } from "./java/summaries/surefire.ts";
import { AvaSummary } from "./javascript/summaries/ava.ts";
import { BunSummary } from "./javascript/summaries/bun.ts";
import { DenoSummary } from "./javascript/summaries/deno.ts";
import { JestSummary } from "./javascript/summaries/jest.ts";
import { MochaSummary } from "./javascript/summaries/mocha.ts";
import { NodeTapSummary } from "./javascript/summaries/node-tap.ts";
import { NodeTestSummary } from "./javascript/summaries/node-test.ts";
import { PlaywrightSummary } from "./javascript/summaries/playwright.ts";
import { UvuSummary } from "./javascript/summaries/uvu.ts";
import { VitestSummary } from "./javascript/summaries/vitest.ts";
import { MesonSummary } from "./meson/summaries/meson.ts";
import { PytestSummary } from "./python/summaries/pytest.ts";
import { UnittestSummary } from "./python/summaries/unittest.ts";
import { CargoSummary } from "./rust/summaries/cargo.ts";
import { NextestSummary } from "./rust/summaries/nextest.ts";

/** Sums the summaries of every known runner, since one command can start several. */
export function createSummaryReader(cwd: string): LineReader {
  const summaries = [
    new VitestSummary(),
    new JestSummary(),
    new MochaSummary(),
    new NodeTestSummary(cwd),
    new NodeTapSummary(cwd),
    new AvaSummary(),
    new UvuSummary(),
    new BunSummary(),
    new DenoSummary(),
    new PlaywrightSummary(),
    new PytestSummary(),
    new UnittestSummary(),
    new CargoSummary(),
    new NextestSummary(),
    new GoSummary(),
    new SurefireSummary(),
    new CtestSummary(),
    new MesonSummary(),
    new DotnetSummary(),
  ];
  const dropPending = (): void => {
    for (const summary of summaries) summary.dropPending();
  };
  for (const summary of summaries) summary.onTotals = dropPending;
  return {
    line(text) {
      const trimmed = text.trimEnd();
      for (const summary of summaries) {
        if (trimmed === "") summary.blankLine();
        else summary.line(trimmed);
      }
    },
    end: () => combine(summaries.map((summary) => summary.end())),
  };
}
