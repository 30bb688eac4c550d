import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { counts, folder, judgeFile, judgeOutput } from "../test-results/examine.ts";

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

/** One run of node:test, judged from each of the four places that its counts can be read from. */
async function judgeNodeTest(files) {
  const cwd = folder(files);
  const reporters = ["spec", "tap", "junit"];
  const flags = reporters.flatMap((name) => [
    `--test-reporter=${name}`,
    `--test-reporter-destination=${name}.out`,
  ]);
  node(cwd, "--test", ...flags);
  const [spec, tap] = reporters.map((name) => readFileSync(join(cwd, `${name}.out`), "utf8"));
  return Promise.all([
    judgeOutput({ minTests: 1 }, spec, { cwd }),
    judgeOutput({ minTests: 1 }, tap, { cwd }),
    judgeOutput({ tap: true }, tap, { cwd }),
    judgeFile("junit", join(cwd, "junit.out")),
  ]);
}

describe("node:test", () => {
  const unmetBy = async (files) => (await judgeNodeTest(files)).map(({ unmet }) => unmet);
  const everywhere = (unmet) => Array(4).fill([unmet]);

  test("counts tests, with a failing todo as a skip", async () => {
    const todo = 'it.todo("one day", () => { throw new Error("known"); });';
    const files = { "a.test.mjs": NODE_IMPORT + CART + todo, "b.test.mjs": "" };
    for (const judgement of await judgeNodeTest(files)) expectCart(judgement, 2);
  });

  test("a file or a describe without tests is no test", async () => {
    const unmet = await unmetBy({
      "a.test.mjs": 'process.stdout.write("no newline");',
      "b.test.mjs": `${NODE_IMPORT} describe("nothing yet", () => {});`,
      "c.test.mjs": 'process.stdout.write("  ");',
      "d.test.mjs": 'console.log("▶ starting");',
    });
    expect(unmet).toEqual(everywhere({ code: "too-few-tests", executed: 0, minTests: 1 }));
  });

  test.each([
    'describe.skip("cart", () => { it("later", () => {}); });',
    'it("cart", async (t) => { await t.test("adds", () => {}); t.skip(); });',
  ])("a skipped group is one skip: %s", async (group) => {
    const judgements = await judgeNodeTest({ "a.test.mjs": `${NODE_IMPORT} ${group}` });
    expect(judgements.map(({ tests }) => tests.skipped)).toEqual([1, 1, 1, 1]);
  });

  test("a describe that throws is a failure", async () => {
    const unmet = await unmetBy({
      "a.test.mjs": `${NODE_IMPORT} it("adds", () => {}); describe("cart", () => { throw 1; });`,
    });
    expect(unmet).toEqual(everywhere({ code: "tests-failed", failed: 1, total: 2 }));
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
