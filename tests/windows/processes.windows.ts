import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { puppets } from "../support/puppet.ts";
import { batchFile, isWine, WINDOWS_PUPPET, windowsProject } from "./rig.ts";

/** The puppet is the child of cmd.exe, and so outside the job object of any Node.js process. */
async function projectWithGrandchild(settings = {}) {
  const p = windowsProject({
    tasks: { test: { argv: ["./test"], ...settings } },
    files: { "test.cmd": batchFile(WINDOWS_PUPPET) },
  });
  return { p, checks: await puppets(p, { overTcp: true }) };
}

// Wine's taskkill has no /T, so there these take the fallback, and on Windows they take taskkill.
test("a timeout ends the check and what it started", async () => {
  const { p, checks } = await projectWithGrandchild({ timeout: "6s" });
  const run = p.start("run");
  await (await checks.next()).gone;
  expect((await run.done).code).not.toBe(0);
  expect((await p.status("test")).codes).toEqual(["timeout"]);
});

test.runIf(isWine)(
  "with no way to list processes either, the check itself still ends",
  async () => {
    const p = windowsProject({
      tasks: { test: { argv: WINDOWS_PUPPET, timeout: "6s" } },
      files: { "a.txt": "" },
    });
    const checks = await puppets(p, { overTcp: true });
    p.env.WINEDLLOVERRIDES += ";cscript.exe,taskkill.exe=";
    const run = p.start("run");
    await (await checks.next()).gone;
    await run.done;
    expect((await p.status("test")).codes).toEqual(["timeout"]);
  },
);

test("a detached run shows as running, keeps its lock, and can be cancelled", async () => {
  const { p, checks } = await projectWithGrandchild();
  const { detached } = (await p.cli("run", "--detach", "--json")).json;
  const check = await checks.next();

  const { tasks, findings } = (await p.ok("status", "--json")).json;
  expect([tasks[0].status, findings]).toEqual(["running", []]);
  expect((await p.cli("run")).stdout).toContain(`process ${detached.pid}`);
  expect(checks.launches).toBe(1);

  await p.ok("run", "--cancel");
  await check.gone;
  expect(await p.verdict("test")).toBe("unverified interrupted");
});

test("a killed runner takes the tests with it, and a new user of its pid strands no lock", async () => {
  const { p, checks } = await projectWithGrandchild();
  p.start("run");
  const check = await checks.next();
  const runner = p.record("test").owner.pid;
  await p.kill(runner);
  await check.gone;
  expect(await p.verdict("test")).toBe("unverified interrupted");

  p.node(WINDOWS_PUPPET[1]);
  const { pid } = await checks.next();
  const locks = readdirSync(p.path("evidence"), { recursive: true })
    .map((path) => `evidence/${path.replaceAll("\\", "/")}`)
    .filter((path) => path.includes(`/${runner}-`) && path.endsWith(".json"));
  expect(locks).not.toEqual([]);
  for (const lock of locks) p.edit(lock, (owner) => Object.assign(owner, { pid }));

  const again = p.start("run");
  await (await checks.next()).exit(0);
  expect((await again.done).lastLine).toMatch(/^VERIFIED/);
});

test("a check whose supervisor is killed has not passed", async () => {
  const script = "process.kill(process.ppid); setInterval(() => {}, 1000)";
  const p = windowsProject({ tasks: { test: ["node", "-e", script] }, files: { "a.txt": "" } });
  await p.cli("run");
  expect(p.record("test")).toMatchObject({ status: "failed", exitCode: null, signal: "SIGKILL" });
});
