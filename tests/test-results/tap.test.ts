import { expect, test } from "vitest";
import { counts, invalid, judgeOutput, judgeReport } from "./examine.ts";

const judge = (tap) => judgeOutput({ tap: true, minTests: 0 }, tap);

test.each([
  ["noise", "> npm test\n1..1\nokay\nok: fine\n  not ok\nok", { passed: 1 }],
  [
    "directives",
    "1..3\nnot ok # todo\nok 2 a #Skipped: b\nok 3 c # time=1ms",
    { passed: 1, skipped: 2 },
  ],
  ["hashes in names", "1..3\nnot ok a \\# TODO\nnot ok a#skip\nnot ok a #skipLinks", { failed: 3 }],
  [
    "TAP inside YAML",
    "1..1\nok\n  ---\n  a: |\n    ...\n    not ok\n    Bail out!\n  ...",
    { passed: 1 },
  ],
  ["an empty subtest", "    1..0\nok 1 group\n1..1", {}],
  ["a failing child of a passing parent", "    not ok\n    1..1\nok\n1..1", { failed: 1 }],
  ["a failing child and its parent", "    not ok\n    1..1\nnot ok\n1..1", { failed: 1 }],
  ["a failing parent alone", "    ok\n    1..1\nnot ok\n1..1", { passed: 1, failed: 1 }],
  ["braces", "1..2\nok 1 a {\n    1..2\n    ok\n    ok\n}\nok 2", { passed: 3 }],
  ["a brace after YAML", "1..1\nok\n  ---\n  ...\n{\n    1..1\n    ok # skip\n}", { skipped: 1 }],
  ["a name that ends in a brace", "ok 1 parses {\n    ok\n    1..1\nok 2\n1..2", { passed: 2 }],
  ["streams in a row", "1..1\nok\n1..1\nok\nTAP version 14\nok\n1..1\nok\n1..1", { passed: 4 }],
  ["interleaved packages", "a test: 1..1\nb test: 1..1\na test: ok\nb test: ok", { passed: 2 }],
])("%s", async (_, tap, expected) => {
  const { tests, unmet } = await judge(tap);
  expect(tests).toEqual(counts(expected));
  expect(unmet.map(({ code }) => code)).toEqual(expected.failed ? ["tests-failed"] : []);
});

test.each([
  ["TAP version 13\n", 'line 1: the results end without a plan ("1..N"), so they may be cut off'],
  ["1..2\nok", "line 1: the plan is 1..2, but the results number 1"],
  ["1..2\nok\nTAP version 13\n1..1\nok", "line 1: the plan is 1..2, but the results number 1"],
  ["1..2\nok 1\nok 3", "line 1: the plan is 1..2, but a result has the number 3"],
  ["1..1\n    1..2\n    ok\nok", "line 2: the plan is 1..2, but the results number 1"],
  ["1..1\nok\n    1..1\n    ok", "line 4: a subtest ends without a result of its own"],
  ["1..1\nok\n    Bail out! no db", 'line 3: the tests stopped early with "Bail out! no db"'],
  ["1..1\nok\n  ---\nnot ok", 'line 3: this YAML block has no closing "..."'],
  [`${"    ".repeat(257)}ok`, "line 1: subtests are nested more than 256 levels deep"],
])("invalid: %j", async (tap, cause) => {
  expect((await judge(tap)).unmet).toEqual([invalid(cause, "(output)")]);
});

test("failures keep their order, names and messages", async () => {
  const { failures } = await judge(`1..2
not ok 1 - issue \\#7
  ---
  error: |-
    got 1,
    want 2
  code: 'E'
  ...
    not ok 1 - inner # time=2ms
      ---
      message: 'it''s off'
      ...
    1..1
not ok 2 - group`);
  expect(failures).toEqual([
    { name: "issue #7", message: "got 1, want 2" },
    { name: "inner", message: "it's off" },
  ]);
});

test("output without TAP is a missing report, and a file without it an invalid one", async () => {
  expect((await judge("all good\n")).unmet).toEqual([{ code: "report-missing", source: "tap" }]);
  expect((await judgeReport("tap", "all good\n")).unmet).toEqual([
    invalid("it is not TAP: no line is a plan or a result"),
  ]);
});

test("a file redirected by PowerShell, with colours", async () => {
  const report = Buffer.from("\ufeff1..2\r\n\x1b[32mok\x1b[0m 1\r\nok 2\r\n", "utf16le");
  expect(await judgeReport("tap", report)).toMatchObject({ tests: { passed: 2 }, unmet: [] });
});
