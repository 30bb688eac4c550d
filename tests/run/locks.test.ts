import { readdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { newOwner } from "../../src/store/owner.ts";
import { checks, orderOf, plantRun } from "../store/rig.ts";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const ELSEWHERE = { ...newOwner(), host: "gone-container", pid: 4321 };

async function running() {
  const p = project({ tasks: { t: PUPPET, later: ["true"] }, files: { a: "" } });
  const steered = await puppets(p);
  const runner = p.start("run", "t");
  return { p, steered, runner, check: await steered.next() };
}

test("runners of different tasks record at once and lose nothing", async () => {
  const names = ["a", "b", "c", "d", "e"];
  const tasks = Object.fromEntries(names.map((name) => [name, PUPPET]));
  const p = project({ tasks, files: { a: "" } });
  const steered = await puppets(p);
  const runs = names.map((name) => p.ok("run", name));
  const started = await Promise.all(names.map(() => steered.next()));

  for (const check of started) void check.exit(0);
  await Promise.all(runs);

  expect(names.map((name) => p.record(name).status)).toEqual(names.map(() => "passed"));
});

test("a second runner is refused with the holder's name, or with --wait gets its verdict", async () => {
  const { p, steered, runner, check } = await running();

  const second = await p.cli("run", "t");
  const waiter = p.start("run", "t", "--wait", "--json");
  const impatient = p.start("run", "t", "--wait");
  await Promise.all([waiter.printed("waiting for"), impatient.printed("waiting for")]);
  impatient.kill("SIGINT");
  expect((await impatient.done).code).toBe(130);
  await check.exit(7);

  expect(second.code).toBe(1);
  expect(second.stdout).toContain(`held by process ${runner.child.pid} on `);
  const { code, json } = await waiter.done;
  expect([code, (await runner.done).code, steered.launches]).toEqual([7, 7, 1]);
  expect(json.tasks).toMatchObject([{ status: "failed", executed: false, awaited: true }]);
});

test("--bail starts nothing after an awaited run that failed", async () => {
  const { p, check } = await running();
  const waiter = p.start("run", "t", "later", "--wait", "--bail", "--json");
  await waiter.printed("waiting for");

  await check.exit(7);

  const { code, json } = await waiter.done;
  expect([code, json.tasks[1].refusal?.code]).toEqual([7, "skipped"]);
});

test("--wait runs the check itself if the lock's holder ran none", async () => {
  const p = checks(["t"]);
  p.write("evidence/.local/locks/t/owner.json", JSON.stringify(newOwner()));
  const waiter = p.start("run", "t", "--wait", "--json");
  await waiter.printed("waiting for");

  p.remove("evidence/.local/locks/t/owner.json");

  expect((await waiter.done).json.tasks).toMatchObject([{ status: "passed", executed: true }]);
});

test("a suspended owner is respected, and readers do not wait for it; a dead one is recovered", async () => {
  const { p, steered, runner } = await running();

  runner.kill("SIGSTOP");

  expect((await p.ok("repair", "--unlock", "--json")).json).toMatchObject({
    unlocked: [],
    busy: ["t"],
  });
  expect(await p.verdict("t")).toBe("running");
  const waiter = p.start("run", "t", "--wait");
  await waiter.printed("waiting for");

  runner.kill("SIGKILL");

  expect(await waiter.done).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("interrupted"),
  });
  const next = p.ok("run", "t");
  await (await steered.next()).exit(0);
  await next;
});

test("a run on a host that is gone is interrupted, and status says how to clear its lock", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  const order = orderOf(p.record("t")) + 1;
  plantRun(p, p.record("t"), { order, status: "running", result: null, owner: ELSEWHERE });
  p.write("evidence/.local/locks/t/owner.json", JSON.stringify(ELSEWHERE));

  const { codes, next } = await p.status("t");
  const refused = await p.cli("run", "t");

  expect([codes, next]).toEqual([["interrupted"], "checkpoint repair --unlock"]);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("gone-container") });
  expect((await p.ok(...next.split(" ").slice(1))).stdout).toContain("Cleared the lock of t.");
  expect(await p.status("t")).toMatchObject({ codes: ["interrupted"], next: "checkpoint run t" });
  await p.ok("run", "t");
});

test("status names a foreign lock that no run explains, and waiting for one keeps the pass", async () => {
  const p = checks(["t", "other"]);
  await p.ok("run");
  p.write("evidence/.local/state.lock/owner.json", JSON.stringify(ELSEWHERE));
  p.write("evidence/.local/locks/other/owner.json", "{");
  const runner = p.start("run", "t");
  await expect
    .poll(() => readdirSync(p.path("evidence/runs/t")).join(), { timeout: 60_000 })
    .toContain("started");
  runner.kill("SIGTERM");
  expect(await runner.done).toMatchObject({
    code: 143,
    stderr: expect.stringContaining("checkpoint repair --unlock"),
  });

  const { ok, findings } = (await p.ok("status", "--json")).json;

  expect(ok).toBe(true);
  const locked = { code: "locked", message: expect.stringContaining("checkpoint repair --unlock") };
  expect(findings).toMatchObject([
    { ...locked, task: null },
    { ...locked, task: "other" },
  ]);
  expect((await p.ok("repair", "--unlock", "--json")).json.unlocked).toEqual([
    "other",
    "state.json",
  ]);
});

test("what a killed writer left behind is swept, and a backup of the state is not", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  const dead = { ...newOwner(), start: "another process" };
  p.write("evidence/.local/state.lock/owner.json", JSON.stringify(dead));
  const old = ["evidence/.local/locks/.claim-1", "evidence/runs/t/1-00000000.manifest.123456"];
  const [backup, draft, fresh] = [
    "state.json.20200101",
    "state.json.123456",
    "evidence/.local/.claim-2",
  ];
  const all = [...old, backup, draft, fresh];
  for (const path of all) p.write(path, "{");
  for (const path of [...old, backup]) utimesSync(p.path(path), 1e9, 1e9);

  await p.ok("run", "t");

  expect(all.filter((path) => p.has(path))).toEqual([backup, fresh]);
});
