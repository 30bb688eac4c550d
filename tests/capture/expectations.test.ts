import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TRANSCRIPTS } from "../ecosystems/transcripts.ts";
import { REPOSITORY } from "../support/cli.ts";
import { clockAhead, DAY, YEAR } from "../support/clock.ts";
import { project, sh } from "../support/project.ts";
import { counts } from "../test-results/examine.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const suite = (...cases) => `<testsuite>${cases.join("")}</testsuite>`;
const PASS = '<testcase name="adds"/>';
const SKIP = '<testcase name="later"><skipped/></testcase>';
const fail = (name, message) =>
  `<testcase name="${name}"><failure message="${message}"/></testcase>`;

/** A task that writes `xml` to a report of its own. */
function reporting(name, xml, { exitCode = 0, ...expectations } = {}) {
  const argv = [...sh(`printf %s "$0" >${name}.xml; exit ${exitCode}`), xml];
  return { argv, expect: { junit: `${name}.xml`, ...expectations } };
}

/** Runs every task, and gives each one's result, status and reason codes as a line. */
async function runAll(p, ...flags) {
  const { code, json } = await p.cli("run", "--all", "--json", ...flags);
  const line = ({ run, status, reasons }) => [run.result, status, ...reasons.map((r) => r.code)];
  return { code, lines: Object.fromEntries(json.tasks.map((t) => [t.name, line(t).join(" ")])) };
}

test("an unmet expectation sets the status, and leaves the result as passed", async () => {
  const p = project({
    tasks: {
      met: {
        argv: sh("printf 'PASS: \\033[32m3\\033[0m cases'"),
        expect: { output: "PASS: 3 cases" },
      },
      lacks: { argv: sh("echo PASS: 0 cases"), expect: { output: ["PASS", "3 cases"] } },
      forbidden: { argv: sh("echo leak >&2"), expect: { forbid: "leak" } },
      failing: reporting("failing", suite(PASS, fail("rounds", "unequal"))),
      "all-skipped": reporting("all-skipped", suite(SKIP)),
      few: reporting("few", suite(PASS, SKIP), { minTests: 2 }),
      skips: reporting("skips", suite(PASS, SKIP), { maxSkipped: 0 }),
      cut: reporting("cut", `<testsuite>${PASS}`),
      foreign: reporting("foreign", "<html/>"),
      silent: { argv: sh("true"), expect: { minTests: 1 } },
      "tap-output": { argv: sh("echo ok 1; echo 1..1"), expect: { tap: true } },
      "tap-file": { argv: sh("(echo 1..2; echo ok 1) >r.tap"), expect: { tap: "r.tap" } },
    },
    files: { a: "" },
  });

  expect(await runAll(p, "--jobs", "4")).toEqual({
    code: 1,
    lines: {
      met: "passed passed",
      lacks: "passed failed output-mismatch",
      forbidden: "passed failed output-mismatch",
      failing: "passed failed tests-failed",
      "all-skipped": "passed failed too-few-tests",
      few: "passed failed too-few-tests",
      skips: "passed failed too-many-skipped",
      cut: "passed unverified report-invalid",
      foreign: "passed unverified report-invalid",
      silent: "passed unverified report-missing",
      "tap-output": "passed passed",
      "tap-file": "passed unverified report-invalid",
    },
  });
  expect((await p.status("silent")).reasons[0].hint).toMatch(/pytest -qq.*expect\.junit/);
});

test("a clean report does not rescue a non-zero exit", async () => {
  const p = project({
    tasks: { t: reporting("t", suite(PASS), { exitCode: 7 }) },
    files: { a: "" },
  });

  expect(await runAll(p)).toEqual({ code: 7, lines: { t: "failed failed exit-code" } });
});

test("old reports are passed over and kept, whatever is done to them short of writing", async () => {
  const old = suite(PASS, PASS);
  const using = (name, script) => ({ argv: sh(script), expect: { junit: `${name}/*.xml` } });
  const p = project({
    tasks: {
      beside: using("beside", `echo '${suite(PASS)}' >beside/new.xml`),
      same: using("same", `printf %s '${old}' >same/old.xml`),
      idle: using("idle", "true"),
      ahead: using("ahead", "true"),
      renamed: using("renamed", "mv renamed/old.xml renamed/new.xml"),
      copied: using("copied", "cp -p copied/old.xml copied/new.xml"),
      postdated: using("postdated", "mkdir postdated; cp -p ahead/old.xml postdated/new.xml"),
      restored: using("restored", "cp -p kept restored/new.xml"),
    },
    files: { kept: old, "beside/old.xml": suite(fail("gone", "long ago")) },
  });
  for (const name of ["same", "idle", "ahead", "renamed", "copied", "restored"])
    p.write(`${name}/old.xml`, old);
  const tomorrow = new Date(Date.now() + 864e5);
  utimesSync(p.path("ahead/old.xml"), tomorrow, tomorrow);

  expect((await runAll(p)).lines).toEqual({
    beside: "passed passed",
    same: "passed passed",
    idle: "passed unverified report-missing",
    ahead: "passed unverified report-missing",
    renamed: "passed unverified report-missing",
    copied: "passed unverified report-missing",
    postdated: "passed unverified report-missing",
    restored: "passed unverified report-missing",
  });
  expect(p.record("beside").tests).toEqual(counts({ passed: 1 }));
  expect([p.has("beside/old.xml"), p.read("idle/old.xml")]).toEqual([true, old]);
});

test.each([YEAR, -YEAR])(
  "a report's age is judged by the disk's clock, not ours (%d)",
  async (ms) => {
    const using = (name, script) => ({ argv: sh(script), expect: { junit: `${name}.xml` } });
    const p = project({
      tasks: {
        fresh: using("fresh", "cp kept fresh.xml"),
        old: using("old", "cp -p kept old.xml"),
      },
      files: { kept: suite(PASS) },
    });
    utimesSync(p.path("kept"), new Date(Date.now() - DAY), new Date(Date.now() - DAY));

    await p.cli("run", { env: clockAhead(ms) });

    expect(await p.verdicts()).toEqual({ fresh: "passed", old: "unverified report-missing" });
  },
);

test("reports are found in ignored folders, summed, hashed, and are nobody's inputs", async () => {
  const [first, second] = [suite(PASS, SKIP), suite(PASS)];
  const script = `mkdir -p a/target b; printf %s '${first}' >a/target/TEST-1.xml
    printf %s '${second}' >b/TEST-2.xml`;
  const p = project({
    tasks: { lint: sh("true"), t: { argv: sh(script), expect: { junit: "**/TEST-*.xml" } } },
    files: { ".gitignore": "target\n" },
    git: true,
  });

  await p.ok("run");

  expect(p.record("t")).toMatchObject({
    tests: counts({ passed: 2, skipped: 1 }),
    reports: [
      { path: "a/target/TEST-1.xml", hash: sha256(first) },
      { path: "b/TEST-2.xml", hash: sha256(second) },
    ],
  });
  p.write("b/TEST-2.xml", "edited");
  expect((await p.ok("verify")).stdout).toMatch(/ t +passed .* 2 tests, 1 skipped\n/);
});

test("status names the first failing tests", async () => {
  const failures = [1, 2, 3, 4].map((number) => fail(`case ${number}`, `got ${number}`));
  const p = project({
    tasks: { t: reporting("t", suite(PASS, ...failures), { exitCode: 1 }) },
    files: { a: "" },
  });
  await p.cli("run");

  const { stdout } = await p.ok("status");

  expect(stdout).toMatch(/exit 1, 4 of 5 tests failed\n +case 1: got 1\n +case 2: got 2\n/);
  expect(stdout).not.toContain("case 4");
});

test("expectations see secrets, and no record does", async () => {
  const secret = "made-up-value-0123456789";
  const leak = `echo "<testsuite><testcase name='$API_TOKEN'><failure message='sent $API_TOKEN'/></testcase></testsuite>"`;
  const p = project({
    tasks: {
      wants: { argv: sh("echo $API_TOKEN"), expect: { output: secret } },
      forbids: { argv: sh("echo $API_TOKEN"), expect: { forbid: secret } },
      "forbids-long": {
        argv: sh(`echo ${"x".repeat(100)}$API_TOKEN`),
        expect: { forbid: "x".repeat(100) + secret },
      },
      reports: { argv: sh(`${leak} >r.xml`), expect: { junit: "r.xml" } },
      invalid: { argv: sh('echo "Bail out! $API_TOKEN"'), expect: { tap: true } },
      named: { argv: sh("echo cut >$API_TOKEN.tap"), expect: { tap: "*.tap" } },
    },
    files: { a: "" },
  });
  p.env.API_TOKEN = secret;

  expect((await runAll(p)).lines).toMatchObject({
    wants: "passed passed",
    forbids: "passed failed output-mismatch",
    "forbids-long": "passed failed output-mismatch",
    reports: "passed failed tests-failed",
  });
  const search = spawnSync("grep", ["-r", "made-up-value", "state.json", "evidence"], {
    cwd: p.root,
  });
  expect(search.stdout.toString()).toBe("");
  expect(search.status).toBe(1);
});

test.each([
  ["the same glob", "out/*.xml", "out/*.xml"],
  ["globs that overlap", "out/a*.xml", "**/*b.xml"],
])("side by side, tasks with %s do not count each other's reports", async (_, one, other) => {
  // Were they run together, the idle one would end only after the other had written.
  const wait = "for i in 1 2 3 4 5; do test -e out/ab.xml || sleep 0.1; done";
  const p = project({
    tasks: {
      idle: { argv: sh(wait), expect: { junit: one } },
      writer: {
        argv: sh(`sleep 0.1; echo '${suite(PASS)}' >out/ab.xml`),
        expect: { junit: other },
      },
    },
    files: { "out/keep": "" },
  });

  expect((await runAll(p, "--jobs", "2")).lines).toEqual({
    idle: "passed unverified report-missing",
    writer: "passed passed",
  });
});

test("the built command reads every runner's summary", async () => {
  const transcripts = Object.values(TRANSCRIPTS);
  const p = project({
    tasks: Object.fromEntries(
      transcripts.map((_, at) => [
        `t${at}`,
        { argv: ["cat", `${at}.txt`], expect: { minTests: 1 } },
      ]),
    ),
    files: Object.fromEntries(transcripts.map(({ output }, at) => [`${at}.txt`, output])),
  });

  await runAll(p, "--jobs", "4");

  for (const [at, transcript] of transcripts.entries()) {
    const { tests, failures } = p.record(`t${at}`);
    expect(tests).toEqual(counts(transcript.counts));
    expect(failures.map(({ name }) => name)).toEqual(Object.keys(transcript.failures));
  }
});

test("a mistyped filter runs no test and exits 0, which is not a pass", async () => {
  const vitest = ["node", join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "run", "--globals"];
  const nodeTest = ["node", "--test", "--test-reporter=spec"];
  const task = (...argv) => ({ argv, expect: { minTests: 1 } });
  const p = project({
    tasks: {
      vitest: task(...vitest, "-t", "ands"),
      node: task(...nodeTest, "--test-name-pattern=ands", "cart.cjs"),
      "node-right": task(...nodeTest, "--test-name-pattern=adds", "cart.cjs"),
    },
    files: {
      ".gitignore": "node_modules\n",
      "cart.test.mjs": 'it("adds", () => {});',
      "cart.cjs": 'require("node:test")("adds", () => {});',
    },
  });

  expect((await runAll(p, "--jobs", "2")).lines).toEqual({
    vitest: "passed failed too-few-tests",
    node: "passed failed too-few-tests",
    "node-right": "passed passed",
  });
});
