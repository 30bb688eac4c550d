import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

async function withPuppets(tasks = { t: PUPPET }, more = {}) {
  const p = project({ tasks, files: { a: "" }, ...more });
  return { p, checks: await puppets(p) };
}

const follow = (p, command) => p.start(...command.split(" ").slice(1));

test("--detach returns with the run recorded as running, and its advice waits for every task", async () => {
  const { p, checks } = await withPuppets({ first: PUPPET, second: PUPPET });

  const { json } = await p.ok("run", "--detach", "--json");

  expect(json).toMatchObject({ ok: false, detached: { pid: p.record("first").owner.pid } });
  expect(json.tasks.map(({ status }) => status)).toEqual(["running", "pending"]);
  expect((await p.ok("status")).lastLine).toContain(`Next: ${json.next}`);
  const gate = follow(p, json.next);
  const ofFirst = p.start("status", "first", "--wait", "--json");
  (await checks.next()).exit(0);
  expect((await ofFirst.done).json.tasks[0].status).toBe("passed");
  (await checks.next()).exit(0);
  expect((await gate.done).lastLine).toBe("VERIFIED: 2 of 2 required checks hold.");
  expect(checks.launches).toBe(2);
});

test("a detached check sees nothing of how it was started, and --clean and --sign reach it", async () => {
  const check = sh('test -z "$CHECKPOINT_DETACHED_RUNNER$NODE_CHANNEL_FD"');
  const p = project({ tasks: { t: check }, files: { a: "" } });
  spawnSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", `${p.home}/key`]);

  const { json } = await p.ok("run", "--detach", "--clean", "--sign", "../key", "--json");

  expect(json.next).toBe("checkpoint verify --clean --wait");
  expect((await follow(p, json.next).done).code).toBe(0);
  expect(readdirSync(p.path("evidence/runs/t"))).toContain(`${p.record("t").runId}.sig`);
});

test("refusals, errors and a run with nothing due reach the caller of --detach", async () => {
  const p = project({
    tasks: { a: ["true"], b: { argv: ["true"], needs: ["a"] } },
    files: { f: "" },
  });

  const unknown = await p.cli("run", "c", "--detach", "--json");
  const unready = await p.cli("run", "b", "--detach", "--json");
  await p.ok("run");
  const idle = await p.ok("run", "--detach");

  expect([unknown.code, unknown.json.error.code]).toEqual([2, "unknown-task"]);
  expect([unready.code, unready.json.detached]).toEqual([1, null]);
  expect(unready.json.tasks[0].refusal.code).toBe("NOT_READY");
  expect(idle.lastLine).toContain("Nothing was due.");
});

test.each([
  ["run --detach --wait", "checkpoint verify --wait"],
  ["run --watch --detach", "needs a terminal or a pipe"],
  ["run --watch --json", "status --json"],
  ["run --watch --staged", "use --clean"],
  ["run --watch deploy", "deploy is manual"],
  ["run --cancel --jobs 2", "takes only the names of tasks"],
  ["run t --detach -- --fast", "exactly as it is registered"],
  ["log --follow --json", "neither --json nor --run"],
])("%s is refused with the reason", async (command, reason) => {
  const p = project({ tasks: { t: ["true"], deploy: { argv: ["true"], manual: true } } });

  const { code, stdout, stderr } = await p.cli(...command.split(" "));

  expect(code).toBe(2);
  expect(stdout + stderr).toContain(reason);
  expect(p.has("state.json")).toBe(false);
});

test("--cancel ends the run that has the task, and what it had yet to start", async () => {
  const { p, checks } = await withPuppets({ first: PUPPET, second: PUPPET, other: PUPPET });
  await p.ok("run", "first", "second", "--detach");
  const first = await checks.next();
  await p.ok("run", "other", "--detach");
  const other = await checks.next();

  const { lastLine } = await p.ok("run", "second", "--cancel");

  expect(lastLine).toBe("CANCELLED: the run of first and second has ended.");
  await first.gone;
  expect(p.record("first").reasons[0].message).toBe("interrupted by run --cancel");
  expect(await p.verdicts()).toEqual({
    first: "unverified interrupted",
    second: "pending never-run",
    other: "running",
  });
  await p.ok("run", "--cancel");
  await other.gone;
  expect((await p.ok("run", "--cancel")).lastLine).toContain("NOTHING TO CANCEL");
});

test.skipIf(process.platform === "win32")(
  "--cancel reaches a runner that is suspended",
  async () => {
    const { p, checks } = await withPuppets();
    const runner = p.start("run");
    await checks.next();
    runner.kill("SIGSTOP");

    await p.ok("run", "--cancel");

    expect((await runner.done).code).toBe(1);
  },
);

test.runIf(process.platform === "linux")(
  "--cancel leaves alone our process with a foreign runner's pid",
  async () => {
    const { p, checks } = await withPuppets();
    const bystander = p.start("run");
    await checks.next();
    bystander.kill("SIGSTOP");
    const elsewhere = project({ tasks: { t: ["true"] } });
    const owner = { ...p.record("t").owner, namespace: "pid:[1]", boot: undefined };
    elsewhere.writeAll({
      "evidence/.local/runners/run-1/lock/owner.json": JSON.stringify(owner),
      "evidence/.local/runners/run-1/journal": "plan t\n",
      "evidence/.local/locks/t/owner.json": JSON.stringify(owner),
    });

    const { code, stdout } = await elsewhere.cli("run", "--cancel");

    expect(code).toBe(1);
    expect(stdout).toContain("cannot be seen from here");
    expect(p.at(`/proc/${owner.pid}`).read("status")).toMatch(/State:\sT/);
    await follow(elsewhere, /checkpoint repair.*/.exec(stdout)[0]).done;
    await elsewhere.ok("run", "--cancel");
  },
);

test("--wait does not wait for a runner that was killed", async () => {
  const { p, checks } = await withPuppets();
  const runner = p.start("run");
  await checks.next();
  const gate = p.start("verify", "--wait");

  runner.kill("SIGKILL");

  expect((await gate.done).code).toBe(1);
});

test("log --follow prints each task's output as it comes, and ends with the run", async () => {
  const { p, checks } = await withPuppets({ first: PUPPET, second: sh("echo three") });
  await p.ok("run", "--detach");
  const check = await checks.next();
  await check.print("one\n");

  const follower = p.start("log", "--follow");
  await follower.printed("one");
  await check.print("two\n");
  await follower.printed("two");
  check.exit(0);

  expect(await follower.done).toMatchObject({
    code: 0,
    stdout: "one\ntwo\nthree\n",
    stderr: "The log of first:\nThe log of second:\n",
  });
  expect((await p.ok("log", "first", "--follow")).stdout).toBe("one\ntwo\n");
});

test("log --follow prints what the log holds in the end, though that outgrows maxLogBytes", async () => {
  const { p, checks } = await withPuppets({ t: PUPPET }, { maxLogBytes: 4096 });
  await p.ok("run", "--detach");
  const check = await checks.next();
  await check.print(`start\n${"x".repeat(10_000)}\nend\n`);

  const follower = p.start("log", "t", "--follow");
  await follower.printed("start");
  check.exit(0);

  expect((await follower.done).stdout).toBe(p.read("evidence/t.log"));
});
