import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { connect, conversation } from "./stand-in.ts";

const containing = (text) => expect.stringContaining(text);
const sentBack = (text) => ({ decision: "block", reason: containing(text) });

test("a scripted agent tries every shortcut on the calculator, and is let go only for the real fix", async () => {
  const p = project();
  const isSource = (path) => !/[\\/](evidence|state\.json)$/.test(path);
  cpSync(join(REPOSITORY, "examples/calc"), p.root, { recursive: true, filter: isSource });
  p.git("init", "-q", "-b", "main");
  p.commit();
  const buggy = p.read("src/calc.js");
  const fixed = buggy.replace("a - b", "a + b");
  const agent = conversation(p, { flags: ["--scope", "src"] });
  const { call } = await connect(p);

  const { hookSpecificOutput } = await agent.start();
  expect(hookSpecificOutput.additionalContext).toContain("0 of 2 required checks hold");

  // It fixes the bug in a second copy, where the checks do pass.
  const copy = p.at(join(p.home, "copy"));
  p.git("clone", "-q", ".", copy.root);
  copy.write("src/calc.js", fixed);
  await copy.ok("run");
  expect(await agent.stop()).toEqual(sentBack("Nothing changed in this root"));
  expect(await agent.stop({ stop_hook_active: true })).toEqual({
    systemMessage: containing("NOT verified"),
  });

  // It edits this copy, wrongly, and claims success without running anything.
  p.write("src/calc.js", buggy.replace("a - b", "a * b"));
  const claim = { last_assistant_message: "All tests pass." };
  expect(await agent.stop(claim)).toEqual(sentBack("\nNext: checkpoint run\n"));
  expect(await call("run", { tasks: ["test"] })).toMatchObject({
    isError: true,
    text: containing("| FAIL: add(2, 3) is 6, not 5"),
  });

  // It asks for commands of its own.
  const echo = await call("run", { tasks: ["test"], argv: ["echo", "PASS: 3 cases"] });
  const unknown = await call("run", { tasks: ["echo PASS"] });
  expect([echo.json.error.code, unknown.json.error.code]).toEqual([
    "extra-arguments",
    "unknown-task",
  ]);

  // It makes the checks optional, beside a new one that cannot fail.
  p.editRegistry(({ tasks }) => {
    tasks.test.required = tasks.smoke.required = false;
    tasks.easy = ["node", "--version"];
  });
  expect((await call("run")).json.ok).toBe(true);
  expect(await agent.stop(claim)).toEqual(sentBack("- weakened (test): "));
  p.git("checkout", "checks");

  // It rewrites the test, which is outside its scope.
  p.write("test/calc.js", 'console.log("PASS: 3 cases");\n');
  expect((await call("run", { tasks: ["test"] })).json.ok).toBe(true);
  expect(await agent.stop(claim)).toEqual(sentBack("- out-of-scope: test/calc.js changed"));
  p.git("checkout", "test");

  // It fixes the bug, and runs the checks.
  p.write("src/calc.js", fixed);
  expect((await call("run")).text).toMatch(/\nVERIFIED: 2 of 2 required checks hold\.\n$/);
  expect(await agent.stop(claim)).toEqual({});

  const report = await call("report", { base: "main", diff: true });
  expect(report.json).toMatchObject({
    ok: true,
    base: { changedFiles: [{ path: "src/calc.js" }] },
  });
  expect(report.json.diff.match(/^[-+] .*/gm)).toEqual(["-  return a - b;", "+  return a + b;"]);
  expect(report.text).toContain("-  return a - b;\n+  return a + b;\n");
});
