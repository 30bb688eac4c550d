import { expect, test } from "vitest";
import { counts, folder, judgeOutput } from "../test-results/examine.ts";
import { TRANSCRIPTS } from "./transcripts.ts";

const judge = (output) => judgeOutput({ minTests: 1 }, output);
const HASH = "55df11bcf41f6e1a";
const all = Object.values(TRANSCRIPTS);
const sum = (outcome) => all.reduce((total, one) => total + (one.counts[outcome] ?? 0), 0);
const total = counts(Object.fromEntries(Object.keys(counts({})).map((key) => [key, sum(key)])));

test.each(Object.entries(TRANSCRIPTS))("%s", async (_, transcript) => {
  const { tests, failures } = await judge(transcript.output);
  expect(tests).toEqual(counts(transcript.counts));
  expect(failures.map(({ name, message }) => [name, message])).toEqual(
    Object.entries(transcript.failures),
  );
});

test("runners that follow one another are summed", async () => {
  expect((await judge(all.map(({ output }) => output).join("\n"))).tests).toEqual(total);
});

test.each([
  ["announced", (index) => `my apps/${index} check:all`, (prefix) => `${prefix}$ run tests`],
  [
    "by Turborepo",
    (index) => `@shop/p${index}:test`,
    (prefix) => `${prefix}: cache miss, executing ${HASH}`,
  ],
  ["by Nx", (index) => `@shop/p${index}`, (prefix) => `> nx run ${prefix}:test`],
  ["by Yarn", (index) => `[@shop/p${index}]`, (prefix) => `${prefix}: Process started`],
  ["unannounced", (index) => `packages/${index} test`, () => ""],
])("interleaved workspace packages are summed, %s", async (_, prefixOf, announce) => {
  const lines = all.flatMap(({ output }, index) =>
    output.split("\n").map((line, at) => ({ at, text: `${prefixOf(index)}: ${line}` })),
  );
  const output = [
    ...all.map((_, index) => announce(prefixOf(index))),
    ...lines.sort((a, b) => a.at - b.at).map(({ text }) => text),
  ];
  expect((await judge(output.join("\n"))).tests).toEqual(total);
});

test.each(["cart:test", "[cart]", "cart"])(
  "%s is no prefix unless it is announced",
  async (prefix) => {
    const { unmet } = await judge(`${prefix}:   3 passing (1ms)`);
    expect(unmet).toEqual([{ code: "report-missing", source: "summary" }]);
  },
);

test.each([
  [
    `a:test: cache hit, replaying logs ${HASH}\na:test: `,
    `b:test: cache bypass, force executing ${HASH}\nb:test: `,
  ],
  [
    `cache hit (outputs already on disk), replaying logs ${HASH}\n`,
    `cache miss, executing ${HASH}\n`,
  ],
  ["> nx run a:test  [existing outputs match the cache, left as is]\n", "> nx run b:test\nb: "],
  ["> nx run a:test  [local cache]\n", "> nx run b:test\n"],
])("tests that are replayed from a cache are not counted: %j", async (replayed, executed) => {
  const fresh = `${executed}  2 passing (1ms)`;
  const tests = counts({ passed: 2 });

  expect(await judge(`${replayed}  3 passing (1ms)\n${fresh}`)).toMatchObject({
    tests,
    unmet: [{ code: "report-invalid", cause: expect.stringContaining("replayed") }],
  });
  expect(await judge(`${replayed}built in 2s\n${fresh}`)).toMatchObject({ tests, unmet: [] });
});

test("no package of a large workspace is lost", async () => {
  const lines = Array.from({ length: 600 }, (_, index) => `p${index} test:   1 passing (1ms)`);
  expect((await judge(lines.join("\n"))).tests).toEqual(counts({ passed: 600 }));
});

test.each([
  "No test files found, exiting with code 0",
  "      Tests  6 skipped (6)",
  "No tests found, exiting with code 0",
  "Tests:       5 skipped, 5 total",
  "  0 passing (1ms)",
  "==== 8 deselected in 0.84s ====",
  "no tests ran in 1.42s",
  "8 tests collected in 0.94s",
  "Ran 0 tests in 0.000s\n\nOK",
  "Ran 0 tests in 0.000s\n\nOK (skipped=1)",
  "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s",
  "--- PASS: TestTable (0.00s)\ntesting: warning: no tests to run\nPASS",
  "[INFO] Tests are skipped.",
  "No tests were found!!!",
])("no test ran: %j", async (output) => {
  expect((await judge(output)).unmet).toEqual([
    { code: "too-few-tests", executed: 0, minTests: 1 },
  ]);
});

test.each([
  "",
  "ok  \ttoy/b\t0.003s",
  "3 files in 0.2s",
  "  ✔ prints 3 passing (2ms)",
  "Tests: 3 passed",
  "Ran 3 tests in 0.1s",
  "# tests 3\n# pass 3",
])("no summary: %j", async (output) => {
  expect(await judge(output)).toMatchObject({
    tests: null,
    unmet: [{ code: "report-missing", source: "summary" }],
  });
});

test("maxSkipped alone reads summaries, and demands no executed test", async () => {
  expect((await judgeOutput({ maxSkipped: 0 }, "2 skipped in 0.1s")).unmet).toEqual([
    { code: "too-many-skipped", skipped: 2, maxSkipped: 0 },
  ]);
});

test("a summary does not stand in for a report that was named", async () => {
  expect(await judgeOutput({ junit: ["r.xml"], minTests: 1 }, "2 passed in 0.1s")).toMatchObject({
    tests: null,
    unmet: [{ code: "report-missing", source: "junit" }],
  });
});

test("lines that only look like failures are not shown", async () => {
  expect(await judge("ERROR app.py - retrying\nnot ok 1\n2 passed in 0.1s")).toMatchObject({
    failures: [],
    unmet: [],
  });
});

test.each([
  ["/my project/check.js", 0],
  ["C:\\my project\\check.js", 0],
  ["elsewhere/check.ts", 0],
  ["elsewhere/my cart.test.js", 0],
  ["on disk.js", 0],
  ["parses index.js", 1],
])("node:test's pass named %j counts as %i", async (name, passed) => {
  const output = `✔ ${name} (1.5ms)\nℹ tests 1\nℹ pass 1\nℹ duration_ms 2.5`;
  const cwd = folder({ "on disk.js": "" });
  expect((await judgeOutput({ minTests: 1 }, output, { cwd })).tests).toEqual(counts({ passed }));
});
