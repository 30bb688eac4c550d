import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { counts, folder, judgeFile, judgeOutput, judgeReport } from "./examine.ts";

const CART = `
describe("cart.js", () => {
  it("adds", () => {});
  it("rounds", () => { throw new Error("unequal"); });
  it.skip("later", () => {});
});
it("parses index.js", () => {});
`;
const NODE_IMPORT = 'import { describe, it } from "node:test";';

function node(cwd, ...args) {
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH, FORCE_COLOR: "1" },
  });
  return stdout + stderr;
}

function expectCart({ tests, failures }, skipped) {
  expect(tests).toEqual(counts({ passed: 2, failed: 1, skipped }));
  expect(failures).toEqual([
    { name: expect.stringContaining("rounds"), message: expect.stringContaining("unequal") },
  ]);
}

describe.each([
  ["the spec summary", "spec", (output, cwd) => judgeOutput({ minTests: 1 }, output, { cwd })],
  ["the TAP summary", "tap", (output, cwd) => judgeOutput({ minTests: 1 }, output, { cwd })],
  ["TAP", "tap", (output, cwd) => judgeOutput({ tap: true }, output, { cwd })],
  [
    "JUnit",
    "junit",
    (output) => judgeReport("junit", output.slice(0, output.lastIndexOf(">") + 1)),
  ],
])("node:test, read from %s", (_, reporter, judge) => {
  function run(files) {
    const cwd = folder(files);
    return judge(node(cwd, "--test", `--test-reporter=${reporter}`), cwd);
  }

  test("counts tests, with a failing todo as a skip", async () => {
    const todo = 'it.todo("one day", () => { throw new Error("known"); });';
    expectCart(await run({ "a.test.mjs": NODE_IMPORT + CART + todo, "b.test.mjs": "" }), 2);
  });

  test("a file or a describe without tests is no test", async () => {
    const { unmet } = await run({
      "a.test.mjs": 'process.stdout.write("no newline");',
      "b.test.mjs": `${NODE_IMPORT} describe("nothing yet", () => {});`,
      "c.test.mjs": 'process.stdout.write("  ");',
      "d.test.mjs": 'console.log("▶ starting");',
    });
    expect(unmet).toEqual([{ code: "too-few-tests", executed: 0, minTests: 1 }]);
  });

  test("a describe that throws is a failure", async () => {
    const { unmet } = await run({
      "a.test.mjs": `${NODE_IMPORT} it("adds", () => {}); describe("cart", () => { throw 1; });`,
    });
    expect(unmet).toEqual([{ code: "tests-failed", failed: 1, total: 2 }]);
  });
});

test("Vitest's summary, TAP and JUnit agree", async () => {
  const vitest = fileURLToPath(new URL("../../node_modules/vitest/vitest.mjs", import.meta.url));
  const cwd = folder({ "a.test.mjs": CART });
  const reporters = ["default", "tap", "junit"].map((name) => `--reporter=${name}`);
  const output = node(cwd, vitest, "run", "--globals", ...reporters, "--outputFile.junit=r.xml");

  expectCart(await judgeOutput({ minTests: 1 }, output), 1);
  expectCart(await judgeOutput({ tap: true }, output), 1);
  expectCart(await judgeFile("junit", join(cwd, "r.xml")), 1);
});
