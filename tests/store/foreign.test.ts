import { execFileSync } from "node:child_process";
import { renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Layout } from "../../src/store/layout.ts";
import { examineState } from "../../src/store/state.ts";
import { project } from "../support/project.ts";
import { checks, orderOf, plantRun, snapshot } from "./rig.ts";

test.each([
  ["\0\0\0\0", "damaged", "it is empty"],
  ['{"version": 1, "tas', "damaged", "it is not valid JSON"],
  ['{"version": 1, "tasks": {"t": 5}}', "damaged", 'the record of "t" is no object'],
  [
    '{"version": 1, "tasks": {"a\\n  b": {}}}',
    "damaged",
    'the record of "a\\n  b" has no valid "runId"',
  ],
  [
    `{"version": 1, "tasks": {}, "x": ${"[".repeat(9000)}${"]".repeat(9000)}}`,
    "damaged",
    "it nests too deeply",
  ],
  ['{"version": 2, "tasks": []}', "newer", undefined],
  ["[]", "foreign", 'it has no "version" and "tasks" of ours'],
  ["null", "foreign", 'it has no "version" and "tasks" of ours'],
])("state file %# is told for what it is", (text, kind, cause) => {
  const p = project({ files: { "state.json": text } });

  const file = examineState(new Layout(p.root, { state: "state.json", evidence: "evidence" }));

  expect([file.kind, file.cause]).toEqual([kind, cause]);
});

test.each([
  ["state.json", '{"score": 3}', "foreign-data", 'set "state"'],
  ["state.json", '{"version": 2, "tasks": {}}', "newer-state", "Upgrade"],
  ["evidence/photo.jpg", "theirs", "foreign-data", 'set "evidence"'],
])("%s holding %s is refused and left alone", async (path, text, code, advice) => {
  const p = checks(["t"]);
  p.write(path, text);
  const before = snapshot(p.root);

  for (const command of ["run", "repair"]) {
    const { json, ...result } = await p.cli(command, "--json");
    const error = { code, message: expect.stringContaining(advice) };
    expect([result.code, json.error]).toEqual([2, error]);
  }

  expect(snapshot(p.root)).toEqual(before);
});

test("with ours moved elsewhere, their files are inputs like any other", async () => {
  const moved = { state: ".checkpoint/state.json", evidence: ".checkpoint/evidence" };
  const files = { "state.json": "{}", "evidence/t.log": "theirs" };
  const p = project({ tasks: { t: ["true"] }, ...moved, files });
  await p.ok("run");

  p.write("state.json", "[]");

  expect((await p.status("t")).reasons).toMatchObject([{ modified: ["state.json"] }]);
  expect(p.read("evidence/t.log")).toBe("theirs");
});

test.each(["state.json", "evidence", "evidence/runs", "evidence/runs/t", "evidence/.local"])(
  "a link planted at %s is neither trusted nor written through",
  async (path) => {
    const p = checks(["t"]);
    await p.ok("run");
    p.write("../outside/marker", "");
    renameSync(p.path(path), p.path("../outside/moved"));
    symlinkSync(p.path("../outside/moved"), p.path(path));
    const outside = snapshot(p.path("../outside"));

    const [verify, run] = await Promise.all([p.cli("verify"), p.cli("run", "t")]);

    expect(verify.code).not.toBe(0);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringMatching(/^error: .*link.*\n$/) });
    expect(snapshot(p.path("../outside"))).toEqual(outside);
  },
);

test("a link or a FIFO in a log's place is not read, and the next run replaces it", async () => {
  const p = checks(["link", "fifo"]);
  await p.ok("run");
  renameSync(p.path("evidence/link.log"), p.path("../private"));
  symlinkSync(p.path("../private"), p.path("evidence/link.log"));
  p.remove("evidence/fifo.log");
  execFileSync("mkfifo", [p.path("evidence/fifo.log")]);

  expect(await p.verdicts()).toEqual({
    link: "unverified log-altered",
    fifo: "unverified log-altered",
  });
  for (const task of ["link", "fifo"]) {
    expect(await p.cli("log", task)).toMatchObject({ code: 2, stdout: "" });
  }

  p.write("input", "B\n");
  await p.ok("run");
  expect(p.read("../private")).toBe("A\n");
});

test("paths in a record lead nowhere, and its escapes are shown, not obeyed", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  p.write("../private", "private words");
  const hostile = "\x1b[2J\x9b\r\u202e\n::error::x";
  const planted = plantRun(p, p.record("t"), {
    order: orderOf(p.record("t")) + 1,
    status: "failed",
    log: "../private",
    startedAt: hostile,
    reasons: [
      { code: "exit-code", message: hostile },
      { code: hostile, message: hostile, hint: hostile, added: Array(5).fill(hostile) },
    ],
    failures: [{ name: hostile, message: hostile }],
  });
  p.edit("state.json", ({ tasks }) => Object.assign(tasks, { t: planted }));
  const refusal = { task: hostile, requestedAt: hostile, code: hostile, message: hostile };
  p.write("evidence/refusals/1-00000000.json", JSON.stringify(refusal));
  const owner = { host: hostile, pid: 12345, id: "x", since: hostile };
  p.write("evidence/.local/locks/t/owner.json", JSON.stringify(owner));

  const commands = [["status", "t"], ["status", "--json"], ["history"], ["run", "t"], ["log", "t"]];
  const results = await Promise.all(commands.map((words) => p.cli(...words)));

  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 1, 0]);
  const printed = results.map(({ stdout, stderr }) => stdout + stderr).join("");
  expect(printed).toContain("\\x1b[2J");
  expect(printed).not.toMatch(/(?!\n)\p{Cc}|\u202e|^\s*::error|private words/mu);
});

test("a run numbered so that none can follow it is named, and overrules no failure", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  plantRun(p, p.record("t"), { order: 10 ** 15 - 1 });

  const { code, stderr } = await p.cli("run", "t");

  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining("No run can follow 999999999999999-"),
  ]);
});
