import { describe, expect, test } from "vitest";
import { createChecker } from "../../src/capture/expect/index.ts";
import { counts, folder, invalid, judgeOutput, judgeReport, unmasked } from "./examine.ts";
import { namesIn } from "./listed.ts";

const FAILS = '<failure message="no"/>';
const testCase = (classname, name, body = "") =>
  `<testcase classname="${classname}" name="${name}">${body}</testcase>`;
const suite = (attributes, ...cases) =>
  `<testsuites><testsuite ${attributes}>${cases.join("")}</testsuite></testsuites>`;
const listOf = async (judging) => namesIn((await judging).testList.bytes);

describe("JUnit", () => {
  test.each([
    ['name="a"', "src/a.test.ts", "cart &gt; adds", "src/a.test.ts: cart > adds"],
    ['name="pytest"', "tests.test_a.Cart", "test_adds[1]", "tests/test_a.py: Cart > test_adds[1]"],
    ['name="a"', "shop.CartTest", "adds()", "shop.CartTest: adds()"],
    ['name="cart"', "test", "adds", "cart > adds"],
    ['name="a" file="cart_spec.rb"', "Cart", "adds&#10;up", "cart_spec.rb: Cart > adds up"],
  ])("%s, %s, %s", async (attributes, classname, name, listed) => {
    const report = suite(attributes, testCase(classname, name));
    expect(await listOf(judgeReport("junit", report))).toEqual([`passed ${listed}`]);
  });

  test.each([
    ['name="a"', "a.test.js", "a.test.js"],
    ['name="pytest"', "", "tests.test_a"],
    ['name="a"', "shop.CartTest", "initializationError"],
    ['name="a"', "shop.CartTest", "shop.CartTest"],
  ])("a file or class that fails is no test: %s, %s, %s", async (attributes, classname, name) => {
    const judgement = await judgeReport(
      "junit",
      suite(attributes, testCase(classname, name, FAILS)),
    );
    expect(judgement).toMatchObject({ tests: { failed: 1 }, testList: { bytes: null } });
  });

  test("names are masked, and a long one keeps what sets it apart", async () => {
    const long = "x".repeat(2000);
    const names = ["signs in with made-up-secret", `${long}a`, `${long}b`];
    const report = suite("", ...names.map((name) => testCase("A", name)));
    const mask = (text) => text.replaceAll("made-up-secret", "***");

    const [masked, first, second] = await listOf(judgeReport("junit", report, mask));

    expect(masked).toBe("passed A: signs in with ***");
    expect(first.length).toBeLessThan(1100);
    expect(first).not.toBe(second);
  });
});

describe("retries", () => {
  const flaky = [
    testCase("shop", "TestSum", FAILS),
    testCase("shop", "TestOk"),
    testCase("shop", "TestSum"),
  ];
  const retried = { code: "tests-retried", names: ["shop > TestSum"], retried: 1 };

  test("a failure and then a pass are one test, which fails the run", async () => {
    const judgement = await judgeReport("junit", suite('tests="3" failures="1"', ...flaky));

    expect(judgement).toMatchObject({
      tests: counts({ passed: 2 }),
      failures: [],
      unmet: [retried],
    });
    expect(namesIn(judgement.testList.bytes)).toEqual([
      "flaky shop: TestSum",
      "passed shop: TestOk",
    ]);
  });

  test("expect.retries accepts it, and still not a test that fails every time", async () => {
    const broken = testCase("shop", "TestBad", FAILS);
    const cwd = folder({ report: suite('failures="3"', broken, ...flaky, broken) });
    const checker = createChecker({ junit: ["report"], retries: true }, { cwd });

    const report = { format: "junit", path: "report", location: `${cwd}/report` };
    expect(await checker.judge([report], unmasked)).toMatchObject({
      failures: [{ name: "shop > TestBad" }],
      unmet: [{ code: "tests-failed", failed: 1, total: 3 }],
    });
  });

  const [pass, fail] = [testCase("test_a", "test_x"), testCase("test_a", "test_x", FAILS)];
  const teardown = testCase("test_a", "test_x", "<error/>");
  test.each([
    [
      "pytest's first try looks like a pass",
      'name="pytest" tests="1"',
      [pass, pass],
      { passed: 1 },
      ["tests-retried"],
    ],
    [
      "pytest's last try fails",
      'name="pytest" tests="1"',
      [pass, fail],
      { failed: 1 },
      ["tests-failed"],
    ],
    ["pytest runs a test twice", 'name="pytest" tests="2"', [pass, pass], { passed: 2 }, []],
    [
      "pytest's teardown fails too",
      'name="pytest" tests="1"',
      [fail, teardown],
      { failed: 1, errored: 1 },
      ["tests-failed"],
    ],
    ["two passes of one name", 'name="a"', [pass, pass], { passed: 2 }, []],
    [
      "a pass and then a failure",
      'name="a"',
      [pass, fail],
      { passed: 1, failed: 1 },
      ["tests-failed"],
    ],
    [
      "Mocha never writes a retry",
      'name="Mocha Tests"',
      [fail, pass],
      { passed: 1, failed: 1 },
      ["tests-failed"],
    ],
  ])("%s", async (_, attributes, cases, expected, codes) => {
    const { tests, unmet } = await judgeReport("junit", suite(attributes, ...cases));
    expect([tests, unmet.map(({ code }) => code)]).toEqual([counts(expected), codes]);
  });
});

test("tape's assertions are named after their test", async () => {
  const output =
    "TAP version 13\n# cart\nok 1 is equal\n# SKIP later\n# tax\nok 2 is equal\n1..2\n# pass 2";
  expect((await listOf(judgeOutput({ tap: true }, output))).sort()).toEqual([
    "passed cart > is equal",
    "passed tax > is equal",
    "skipped later",
  ]);
});

describe("TRX", () => {
  const result = (name, outcome, body = "") =>
    `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}">${body}</UnitTestResult>`;
  const trx = (results, outcome = "Completed") => `\ufeff<?xml version="1.0" encoding="utf-8"?>
<TestRun><Results>${results.join("")}</Results>
<TestDefinitions><UnitTest id="1"><TestMethod className="Shop.Cart, Shop"/></UnitTest></TestDefinitions>
<ResultSummary outcome="${outcome}"><RunInfos><RunInfo><Text>host crashed</Text></RunInfo></RunInfos></ResultSummary></TestRun>`;

  test("each result counts, and the rows of a data-driven test in its place", async () => {
    const error = "<Output><ErrorInfo><Message>1 is not 2</Message></ErrorInfo></Output>";
    const rows = `<InnerResults>${result("Sums (1)", "Passed")}${result("Sums (2)", "Failed", error)}</InnerResults>`;
    const results = [
      result("Shop.Cart.Adds", "Passed"),
      result("Sums", "Failed", rows),
      result("Later", "NotExecuted"),
      result("Hangs", "Timeout"),
    ];

    const { tests, failures, testList } = await judgeReport("trx", trx(results, "Failed"));

    expect(tests).toEqual(counts({ passed: 2, failed: 1, errored: 1, skipped: 1 }));
    expect(failures[0]).toEqual({ name: "Sums (2)", message: "1 is not 2" });
    expect(namesIn(testList.bytes)).toEqual([
      "passed Shop.Cart: Adds",
      "passed Shop.Cart: Sums (1)",
      "failed Shop.Cart: Sums (2)",
      "skipped Shop.Cart: Later",
      "failed Shop.Cart: Hangs",
    ]);
  });

  test("a report without tests is no pass", async () => {
    expect((await judgeReport("trx", trx([]))).unmet).toMatchObject([{ code: "too-few-tests" }]);
  });

  test("a run that broke off fails, although its tests passed", async () => {
    expect(await judgeReport("trx", trx([result("Adds", "Passed")], "Aborted"))).toMatchObject({
      failures: [{ message: "host crashed" }],
      unmet: [{ code: "tests-failed" }],
    });
  });

  test("a report under the wrong key says so", async () => {
    expect((await judgeReport("junit", trx([]))).unmet).toEqual([
      invalid('line 2: it is TRX, so name it in "expect.trx"'),
    ]);
    expect((await judgeReport("trx", "<testsuites/>")).unmet).toEqual([
      invalid("line 1: its root is <testsuites>, where TRX has <TestRun>"),
    ]);
  });
});
