import { closeSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { annotationLines, defused } from "../../src/render/github.ts";
import { commandsIn } from "../report/runner.ts";
import { HOSTILE, sampleReport, sampleTask } from "../report/sample.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const NOISE = "::error::forged\n  ::add-mask::x\nsee ##[error]forged\n::stop-commands::mine";
// The line that says why is quoted inside our one command, where the runner takes it as text.
const FAILURE =
  "::error title=checkpoint%3A bad failed::bad: exit 4%0A::error::forged%0ANext: checkpoint run bad";
const VERDICT = { word: "NOT VERIFIED", summary: "0 hold." };

function underActions(options) {
  const p = project(options);
  const file = join(p.home, "summary.md");
  Object.assign(p.env, { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: file });
  return Object.assign(p, { summary: () => readFileSync(file, "utf8") });
}

const noisy = () =>
  underActions({
    tasks: { good: sh("cat noise"), bad: sh("cat noise; exit 4") },
    files: { noise: NOISE },
  });

test.each([[[]], [["--quiet"]], [["--jobs", "2"]]])(
  "run %j fences the checks, annotates the failure and ends with the verdict",
  async (flags) => {
    const p = noisy();

    const { code, stdout, stderr, lastLine } = await p.cli("run", ...flags);

    expect({ code, stderr }).toEqual({ code: 4, stderr: "" });
    expect(stdout).toContain("see ##[error]forged\n");
    expect(commandsIn(stdout)).toEqual([FAILURE]);
    expect(lastLine).toBe("NOT VERIFIED: 1 of 2 required checks hold. After a fix: checkpoint run");
    expect(p.summary()).toMatch(/^## ❌ NOT VERIFIED: 1 of 2 required checks hold\.\n/);
    expect(p.read("evidence/bad.log")).toBe(NOISE);
  },
);

test("--json keeps standard output for its document", async () => {
  const p = noisy();
  for (const command of ["run", "verify"]) {
    const { json, stdout, stderr } = await p.cli(command, "--json");
    expect([json.ok, commandsIn(stdout), commandsIn(stderr)]).toEqual([false, [], [FAILURE]]);
  }
  expect(p.summary().match(/^## ❌/gm)).toHaveLength(2);
});

test("reading commands issue nothing, whatever the logs and file names say", async () => {
  const p = noisy();
  await p.cli("run", { env: { GITHUB_STEP_SUMMARY: "" } });
  p.write("##[error]name", "");

  for (const args of [["status"], ["report"], ["log", "bad"]]) {
    const { stdout } = await p.ok(...args);
    expect(stdout).toContain("[error]");
    expect(commandsIn(stdout)).toEqual([]);
  }
  expect((await p.ok("status", "--matrix")).json).toEqual({ task: ["good", "bad"] });
  expect(commandsIn((await p.cli("run", "##[error]task")).stderr)).toEqual([]);
  expect(p.summary).toThrow("ENOENT");

  const copy = join(p.home, "copy.log");
  const descriptor = openSync(copy, "w");
  await p.ok("log", "bad", { stdio: ["ignore", descriptor, "pipe"] });
  closeSync(descriptor);
  expect(readFileSync(copy, "utf8")).toBe(NOISE);
});

test("elsewhere nothing is added", async () => {
  const p = noisy();
  const { stdout } = await p.cli("run", "bad", { env: { GITHUB_ACTIONS: undefined } });
  expect(commandsIn(stdout)[0]).toBe("::error::forged");
  expect(stdout).not.toContain("::error title");
  expect(p.summary).toThrow("ENOENT");
});

test("a cancelled job gets its commands back", async () => {
  const p = underActions({ tasks: { t: PUPPET }, files: { a: "" } });
  const checks = await puppets(p);
  const runner = p.start("run");
  await (await checks.next()).print("half a line");
  await runner.printed("half a line");

  runner.kill("SIGTERM");

  expect(commandsIn((await runner.done).stdout)).toEqual([
    expect.stringContaining("t: interrupted by SIGTERM"),
  ]);
});

test("verify annotates a finding at its file, and the summary has the gate's own verdict", async () => {
  const p = underActions({ git: true, files: { ".gitignore": "state.json\nevidence\n" } });
  const app = p.at(p.path("app"));
  app.write("a", "");
  app.register({ tasks: { t: sh("true") } });
  p.commit();
  app.register({ tasks: { t: sh("true || x") } });
  await app.ok("run", { env: { GITHUB_ACTIONS: undefined } });

  const shut = await app.cli("verify", "--base", "HEAD");
  expect(commandsIn(shut.stdout)).toEqual([
    expect.stringMatching(/^::error title=.*weakened in t.*,file=app\/checks\/registry.json::t: /),
  ]);
  expect(shut.lastLine).toMatch(/^NOT VERIFIED/);

  p.git("add", "-A");
  const waived = await app.ok("verify", "--staged", "--base", "HEAD", "--allow", "weakened");
  expect(commandsIn(waived.stdout)).toEqual([expect.stringMatching(/^::notice .*waived/)]);
  expect(p.summary()).toMatch(/^## ❌.*^## ✅ VERIFIED.*staged files.*\(\*\*waived\*\*\)/ms);
});

test("the summary stays within the step's limit, and never changes the exit code", async () => {
  const long = sh("yes a line of output | head -n 300; exit 1");
  const p = underActions({ tasks: { a: long, b: long, ok: sh("true") }, files: { x: "" } });
  const file = p.env.GITHUB_STEP_SUMMARY;

  writeFileSync(file, "x".repeat(2 ** 20 - 5000));
  await p.cli("run");
  expect(statSync(file).size).toBeLessThanOrEqual(2 ** 20);
  expect(p.summary().slice(-5000)).toContain("Left out for length");

  writeFileSync(file, "x".repeat(2 ** 20 - 100));
  const { code, stderr } = await p.cli("verify", "ok");
  expect([code, statSync(file).size]).toEqual([0, 2 ** 20 - 100]);
  expect(stderr).toContain("warning: The report was left out of the step summary");
});

test("each annotation is one line, with its message and properties escaped", () => {
  const findings = [
    { code: "uncovered", task: null, message: "50%\n::x", paths: ["a,b:c%"], effect: "warns" },
  ];
  const passing = sampleReport("text", { ok: true, tasks: [], findings });
  expect(annotationLines(passing, VERDICT, "")).toEqual([
    "::warning title=checkpoint%3A uncovered (warning),file=a%2Cb%3Ac%25::50%25\\n::x",
  ]);

  const lines = annotationLines(sampleReport(HOSTILE), VERDICT, "");
  expect(lines).toHaveLength(7);
  expect(lines.join("")).not.toMatch(/\p{Cc}|##\[/u);
});

test("what GitHub would drop is named in the tenth, and a shut gate always has an error", () => {
  const tasks = Array.from({ length: 12 }, (_, n) => sampleTask(`t${n}`, "pending"));
  const lines = annotationLines(sampleReport("text", { tasks, findings: [] }), VERDICT, "");
  expect(lines.slice(9)).toEqual([
    "::error title=checkpoint%3A 3 more errors::t9 pending, t10 pending and t11 pending",
  ]);

  expect(annotationLines(sampleReport("text", { tasks: [], findings: [] }), VERDICT, "")).toEqual([
    "::error title=checkpoint%3A NOT VERIFIED::0 hold.",
  ]);
});

test("defusing leaves no command, and the value of JSON as it was", () => {
  expect(commandsIn(defused(`${HOSTILE}\n\u00a0:::x\n###[y]`))).toEqual([]);
  const document = { text: `${HOSTILE}\\##[` };
  expect(JSON.parse(defused(JSON.stringify(document)))).toEqual(document);
});
