import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NAMED_TRANSCRIPTS } from "../ecosystems/named-transcripts.ts";
import { plan, scripts } from "../ecosystems/plan.ts";
import { REPOSITORY } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { namesIn } from "../test-results/listed.ts";

// Where `init` cannot make a runner name its tests, it says what would. Each test does that.

async function adviceFor(script, files = {}) {
  const { warnings } = await plan({ ...scripts({ test: script }), ...files });
  return warnings.find((warning) => warning.includes("does not name them"));
}

async function resultsOf(script, files) {
  const t = { argv: sh(script), outputs: ["node_modules"], expect: { minTests: 1 } };
  const p = project({ files, tasks: { t } });
  p.env.PATH = `${join(REPOSITORY, "node_modules/.bin")}:${p.env.PATH}`;
  await p.ok("run", "-q");
  const { runId, tests } = p.record("t");
  const names = namesIn(readFileSync(p.path(`evidence/runs/t/${runId}.tests.gz`)));
  return { total: tests.total, names };
}

const ONE_TEST = { "a.test.mjs": 'test("adds", () => {});' };
const COUNTED_ONCE = { total: 1, names: ["passed a.test.mjs: adds"] };
const vitestWith = (reporters) => ({
  ...ONE_TEST,
  "vitest.config.mjs": `export default { test: { globals: true, reporters: ${JSON.stringify(reporters)} } };`,
});

test("Vitest's settings get the verbose reporter, and each test still counts once", async () => {
  const [script, reporters] = ["vitest run && true", ["hanging-process", "default"]];
  const advice = await adviceFor(script, vitestWith(reporters));
  const [, wanted, unwanted] = /Put "(\w+)" in the reporters .* in place of "(\w+)"/.exec(advice);

  const files = vitestWith(reporters.map((name) => (name === unwanted ? wanted : name)));

  expect(await adviceFor(script, files)).toBeUndefined();
  expect(await resultsOf(script, files)).toEqual(COUNTED_ONCE);
});

test("Vitest's flag is changed, since it outranks the settings", async () => {
  const [script, files] = ["vitest run --reporter=dot && true", vitestWith(["verbose"])];
  const [, flag, value] = /Change its (\S+) to (\w+)/.exec(await adviceFor(script, files));

  const edited = script.replace(`${flag}=dot`, `${flag}=${value}`);

  expect(await adviceFor(edited, files)).toBeUndefined();
  expect(await resultsOf(edited, files)).toEqual(COUNTED_ONCE);
});

test("Jest gets the flags with which it names its tests to a coding agent too", async () => {
  const { output, tests } = NAMED_TRANSCRIPTS["Jest --verbose"];
  // As Jest 30 does under an agent, it prints only the totals unless it has both flags.
  const jest = 'case "$*" in *--verbose*--reporters=default) cat all;; *) tail -n 2 all;; esac';
  const [, flags] = /starts Jest with (.*)\.$/.exec(await adviceFor("jest && true"));

  expect(await adviceFor(`jest ${flags} && true`)).toBeUndefined();
  const { names } = await resultsOf(`sh jest ${flags}`, { jest, all: output });
  expect(names.toSorted()).toEqual(tests.toSorted());
  expect(await adviceFor("jest --verbose && true")).toMatch(/with --reporters=default\.$/);
});

test("Mocha gets a reporter that names its tests", async () => {
  const [, ...reporters] = /only (\w+) and (\w+) name/.exec(await adviceFor("mocha -R dot"));

  for (const name of reporters) expect(await adviceFor(`mocha -R ${name}`)).toBeUndefined();
});
