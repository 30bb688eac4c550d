import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

test("a pass is recorded with its command, hashes, times and log", async () => {
  const p = project({
    tasks: { rules: { argv: ["sh", "check.sh"], files: ["task.txt", "src/**"] } },
    files: { "task.txt": "one\n", "src/a.js": "a\n", "check.sh": "echo PASS\n" },
    git: true,
  });

  const { stdout, lastLine } = await p.ok("run", "rules");

  expect(stdout).toContain("checkpoint  ~/project  (main)\n");
  expect(stdout).toContain("\nPASS\n");
  expect(lastLine).toBe("PASSED: the check holds.");
  const hashes = {
    "task.txt": sha256("one\n"),
    "src/**": sha256(`f ${sha256("a\n")} src/a.js\n`),
    "check.sh": sha256("echo PASS\n"),
  };
  const record = p.record("rules");
  expect(record).toMatchObject({
    argv: ["sh", "check.sh"],
    cwd: ".",
    status: "passed",
    result: "passed",
    exitCode: 0,
    signal: null,
    files: ["task.txt", "src/**"],
    beforeHashes: hashes,
    hashes,
    log: "evidence/rules.log",
    logHash: sha256("PASS\n"),
    tests: null,
    git: { branch: "main", commit: p.git("rev-parse", "HEAD") },
  });
  expect(record.startedAt).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/);
  expect(record.checkedAt >= record.startedAt).toBe(true);
  expect(p.read("evidence/rules.log")).toBe("PASS\n");
});

test("`running` is saved before the check starts", async () => {
  const p = project({ tasks: { t: PUPPET }, files: { a: "" } });
  const checks = await puppets(p);

  const runner = p.start("run", "t");
  const check = await checks.next();

  expect(p.record("t")).toMatchObject({ status: "running", result: null, exitCode: null });
  expect(await p.status("t")).toMatchObject({ status: "running", next: "checkpoint run t --wait" });
  expect((await p.cli("verify")).code).toBe(1);
  await check.exit(0);
  expect((await runner.done).code).toBe(0);
});

test("exit 7 is stored as 7, and is the exit code of run", async () => {
  const p = project({ tasks: { t: sh("exit 7") }, files: { a: "" } });

  expect((await p.cli("run", "t")).code).toBe(7);

  expect(p.record("t")).toMatchObject({ status: "failed", result: "failed", exitCode: 7 });
  expect(await p.verdict("t")).toBe("failed exit-code");
});

test("a command that cannot start is unverified, with no exit code", async () => {
  const p = project({ tasks: { t: ["no-such-program-anywhere"] }, files: { a: "" } });

  const { code, stdout } = await p.cli("run", "t");

  expect(code).toBe(127);
  expect(stdout).toContain('"no-such-program-anywhere" was not found');
  expect(p.record("t")).toMatchObject({
    status: "unverified",
    result: "unverified",
    exitCode: null,
  });
});

test("arguments reach the check as they are written, with no shell", async () => {
  const words = ["$HOME", "a b", "*", "; touch made", ""];
  const p = project({ tasks: { t: ["printf", "[%s]", ...words] }, files: { a: "" } });

  await p.ok("run", "t");

  expect(p.read("evidence/t.log")).toBe("[$HOME][a b][*][; touch made][]");
  expect(p.has("made")).toBe(false);
});

test("the project's own tools are on PATH, the nearest first", async () => {
  const p = project({
    tasks: { t: { argv: sh("near; far"), cwd: "web" } },
    files: { "web/a": "" },
  });
  p.write("web/node_modules/.bin/near", "#!/bin/sh\necho web\n", 0o755);
  p.write("node_modules/.bin/near", "#!/bin/sh\necho root\n", 0o755);
  p.write("node_modules/.bin/far", "#!/bin/sh\npwd\n", 0o755);

  await p.ok("run", "t");

  expect(p.read("evidence/t.log")).toBe(`web\n${p.path("web")}\n`);
});

test("under --json, stdout is one document and the check's output goes to stderr", async () => {
  const p = project({ tasks: { t: sh("echo noise") }, files: { a: "" } });

  const { json, stderr } = await p.cli("run", "t", "--json");

  expect(stderr).toContain("noise\n");
  expect(json).toMatchObject({
    version: 1,
    root: p.root,
    ok: true,
    tasks: [
      { name: "t", status: "passed", required: true, next: null, reasons: [], executed: true },
    ],
    findings: [],
  });
  expect(json.tasks[0].run).toEqual(p.record("t"));
});
