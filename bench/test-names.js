// Weighs a run and the gate with 200,000 named tests, and prints Markdown. See docs/performance.md.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execute, race } from "./speed/measure.js";
import { commitAll, write } from "./speed/tree.js";

const { values: options } = parseArgs({
  options: {
    tests: { type: "string", default: "200000" },
    only: { type: "string", default: "junit,tap,trx,go,ports" },
  },
});
const CLI = fileURLToPath(new URL("../dist/checkpoint.cjs", import.meta.url));
const checkpoint = (...args) => [process.execPath, CLI, ...args];
const env = { PATH: process.env.PATH, HOME: process.env.HOME };

const title = (at) => `keeps the total of order number ${at} when an item is taken out`;
const group = (at) => `module${Math.floor(at / 100)}`;
const id = (at) => `3e0ba7bc-5efb-bf6e-cac8-${String(at).padStart(12, "0")}`;
const lines = (line) =>
  Array.from({ length: Number(options.tests) }, (_, at) => line(at)).join("\n");

function junit(name, skipped) {
  const cases = lines(
    (at) =>
      `<testcase classname="src/${group(at)}/cart.test.ts" name="${name(at)}">${at === skipped ? "<skipped/>" : ""}</testcase>`,
  );
  return `<testsuites><testsuite name="all">${cases}</testsuite></testsuites>`;
}

/** `results` gives what the runner writes with one test skipped, or none. */
const SOURCES = {
  junit: {
    label: "JUnit",
    expect: { junit: "report" },
    results: (skipped) => junit(title, skipped),
  },
  tap: {
    label: "TAP",
    expect: { tap: "report" },
    results: (skipped) =>
      `1..${options.tests}\n${lines((at) => `ok - ${title(at)}${at === skipped ? " # SKIP" : ""}`)}`,
  },
  trx: {
    label: "TRX",
    expect: { trx: "report" },
    results(skipped) {
      const results = lines(
        (at) =>
          `<UnitTestResult testId="${id(at)}" testName="${title(at)}" outcome="${at === skipped ? "NotExecuted" : "Passed"}"/>`,
      );
      const definitions = lines(
        (at) => `<UnitTest id="${id(at)}"><TestMethod className="Shop.${group(at)}"/></UnitTest>`,
      );
      return `<TestRun><Results>${results}</Results><TestDefinitions>${definitions}</TestDefinitions></TestRun>`;
    },
  },
  go: {
    label: "`go test -v`",
    expect: { minTests: 1 },
    results: (skipped) =>
      `${lines((at) => `--- ${at === skipped ? "SKIP" : "PASS"}: Test_${title(at).replaceAll(" ", "_")} (0.00s)`)}\nok  \tshop\t1.0s\n`,
  },
  ports: {
    label: "JUnit, a new port in every name",
    expect: { junit: "report" },
    results: (skipped) => junit((at) => `${title(at)} on port ${skipped ? 4001 : 4002}`, skipped),
  },
};

function measure({ expect, results }) {
  const cwd = mkdtempSync(join(tmpdir(), "checkpoint-bench-"));
  const argv = expect.minTests ? ["cat", "results"] : ["cp", "results", "report"];
  write(cwd, "checks/registry.json", { tasks: { test: { argv, files: ["version"], expect } } });
  write(cwd, ".gitignore", "state.json\nevidence\nresults\nreport\n");
  write(cwd, "version", "1");
  write(cwd, "results", results(undefined));
  commitAll(cwd);
  execute(checkpoint("run"), { cwd, env, stdio: "ignore" });
  write(cwd, "version", "2");
  write(cwd, "results", results(7));

  const waivers = ["--allow", "test-skipped", "--allow", "fewer-tests"];
  const costs = race(
    {
      run: { argv: checkpoint("run", "test", "--quiet") },
      verify: {
        argv: checkpoint("verify", "--base", "HEAD", ...waivers),
        expect: /1 test ran on the base/,
      },
      report: { argv: checkpoint("report", "--base", "HEAD"), expect: /Tests \(1 skipped\)/ },
      status: { argv: checkpoint("status") },
    },
    { cwd, env, rounds: 1 },
  );
  const stateBytes = statSync(join(cwd, "state.json")).size;
  rmSync(cwd, { recursive: true });
  const cells = Object.values(costs).map(
    ({ ms, megabytes }) => `${(ms / 1000).toFixed(1)} s, ${Math.round(megabytes)} MB`,
  );
  return [...cells, `${stateBytes} bytes`];
}

console.log(
  `| ${options.tests} tests | \`run\` | \`verify --base\` | \`report --base\` | \`status\` | \`state.json\` |`,
);
console.log(`|${" --- |".repeat(6)}`);
for (const name of options.only.split(",")) {
  console.log(`| ${[SOURCES[name].label, ...measure(SOURCES[name])].join(" | ")} |`);
}
