import { expect, test } from "vitest";
import { counts, judgeOutput } from "../test-results/examine.ts";
import { namesIn } from "../test-results/listed.ts";
import { NAMED_TRANSCRIPTS } from "./named-transcripts.ts";

const judge = (output) => judgeOutput({ minTests: 1 }, output);
const all = Object.values(NAMED_TRANSCRIPTS);

test.each(Object.entries(NAMED_TRANSCRIPTS))("%s", async (_, transcript) => {
  const { tests, failures, testList } = await judge(transcript.output);

  expect(tests).toEqual(counts(transcript.counts));
  expect(namesIn(testList.bytes)).toEqual(transcript.tests);
  expect(failures.map(({ name, message }) => [name, message])).toEqual(
    Object.entries(transcript.failures ?? {}),
  );
});

test.each([
  ["in order", all],
  ["in reverse", all.toReversed()],
])("runners that follow one another take none of each other's tests, %s", async (_, runs) => {
  const { tests, testList } = await judge(runs.map(({ output }) => output).join("\n\n"));

  expect(tests.total).toBe(runs.reduce((sum, run) => sum + counts(run.counts).total, 0));
  expect(namesIn(testList.bytes).sort()).toEqual(runs.flatMap((run) => run.tests).sort());
});

test.each([
  ["Jest --verbose", { passed: 0, skipped: 1 }],
  ["nextest", { passed: 0, skipped: 1 }],
  ["dotnet test", { passed: 1, skipped: 0 }],
  ["unittest -v, with skipped subtests", { passed: 0, skipped: 0 }],
])("%s: what is counted and not named is recorded", async (runner, unnamed) => {
  expect((await judge(NAMED_TRANSCRIPTS[runner].output)).testList.unnamed).toEqual(unnamed);
});

test.each([
  "ok | 0 passed | 0 failed | 4 filtered out (121ms)",
  "    Starting 0 tests across 2 binaries\n     Summary [   0.000s] 0 tests run: 0 passed, 6 skipped",
  "No suitable tests defined.",
  "No test matches the given testcase filter `x` in Shop.dll",
  "Running 1 test using 1 worker\n  1 skipped",
  "bun test v1.4.5\n 0 pass\n 0 fail\nRan 0 tests across 1 file. [5.00ms]",
])("no test ran: %j", async (output) => {
  expect((await judge(output)).unmet).toEqual([
    { code: "too-few-tests", executed: 0, minTests: 1 },
  ]);
});

test.each(["  3 passed (2s)", "  3 tests passed", " 3 pass", "Skipped: 3", "     Passed: 3"])(
  "%j alone is no summary",
  async (output) => {
    expect((await judge(output)).tests).toBeNull();
  },
);
