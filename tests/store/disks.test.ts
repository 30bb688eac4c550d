import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { PROGRAM_FILE, start } from "../support/cli.ts";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { project, sh } from "../support/project.ts";
import { checks, snapshot } from "./rig.ts";

test("a read-only checkout can be read and verified, and a run says why it cannot start", async () => {
  const p = checks(["t"], { git: true });
  await p.ok("run");
  const cli = asOrdinaryUser(p);
  const before = snapshot(p.root);
  execFileSync("chmod", ["-R", "a+rX,a-w", p.home]);

  const commands = [["status"], ["verify"], ["history"], ["log", "t"], ["run", "t"]];
  const results = await Promise.all(commands.map((words) => cli(...words))).finally(() =>
    execFileSync("chmod", ["-R", "u+w", p.home]),
  );

  const run = results.pop();
  for (const result of results) expect(result).toMatchObject({ code: 0, stderr: "" });
  expect(run.code).toBe(2);
  expect(run.stderr).toMatch(/^error: Cannot write .*: permission was denied\. .*\n$/);
  expect(snapshot(p.root)).toEqual(before);
});

test("a check whose log cannot be written runs to its end, and is no pass", async () => {
  const script = 'head -c 300000 /dev/zero; touch "$HOME/ended"';
  const p = project({ tasks: { t: sh(script) }, files: { a: "" } });
  const limited = `ulimit -f 100; exec "${PROGRAM_FILE}" run t --quiet`;

  const { code } = await start(sh(limited), { cwd: p.root, env: p.env }).done;

  expect([code, p.has("../ended")]).toEqual([1, true]);
  expect(await p.verdict("t")).toBe("unverified log-write-failed");
});
