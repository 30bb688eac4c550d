import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { isRunning, pidsIn } from "../platform/rig.ts";
import { PROGRAM_FILE, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const files = { a: "" };
const FAMILY = sh("sh -c 'sleep 60 & echo $PPID $$ $! ready; wait' & wait");
const STUBBORN_FAMILY = sh(`trap '' INT TERM HUP; sleep 60 & echo $$ $! rea""dy; wait`);

/** Resolves to the pids that the check printed before the word "ready". */
async function family(p, task = "t") {
  const log = `evidence/${task}.log`;
  await expect.poll(() => p.has(log) && p.read(log), { timeout: 60_000 }).toContain("ready");
  return pidsIn(p.read(log));
}

test("a check that the system kills has failed by a signal, with no exit code", async () => {
  const p = project({ tasks: { t: sh("kill -9 $$") }, files });

  expect((await p.cli("run", "t")).code).toBe(137);

  expect(p.record("t")).toMatchObject({ result: "failed", exitCode: null, signal: "SIGKILL" });
  expect(await p.verdict("t")).toBe("failed signal");
});

test("a check that traps Ctrl-C and exits 0 is interrupted, and the next does not start", async () => {
  const p = project({ tasks: { t: PUPPET, later: ["true"] }, files });
  const checks = await puppets(p);
  const runner = p.start("run");
  await (await checks.next()).trap("SIGINT", 0);

  runner.kill("SIGINT");

  const { code, lastLine } = await runner.done;
  expect([code, lastLine]).toEqual([130, expect.stringContaining("NOT VERIFIED")]);
  expect(p.record("t")).toMatchObject({ status: "unverified", result: "unverified", exitCode: 0 });
  expect(p.record("later")).toBeUndefined();
  expect(await p.verdict("t")).toBe("unverified interrupted");
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
])("%s ends grandchildren too, and is recorded", async (signal, exitCode) => {
  const p = project({ tasks: { t: FAMILY }, files });
  const runner = p.start("run", "t");
  const pids = await family(p);
  expect(pids.map(isRunning)).toEqual([true, true, true]);

  runner.kill(signal);

  expect((await runner.done).code).toBe(exitCode);
  expect(pids.filter(isRunning)).toEqual([]);
  expect(p.record("t").reasons).toEqual([
    { code: "interrupted", message: `interrupted by ${signal}` },
  ]);
});

test.runIf(process.platform === "linux")("so does closing the terminal", async () => {
  const p = project({ tasks: { t: FAMILY }, files });
  const terminal = start(["script", "-qc", `exec "${PROGRAM_FILE}" run t`, "/dev/null"], {
    cwd: p.root,
    env: p.env,
  });
  const pids = await family(p);

  terminal.kill("SIGKILL");

  await expect.poll(() => p.record("t").status, { timeout: 30_000 }).toBe("unverified");
  expect(p.record("t").reasons[0].message).toBe("interrupted by SIGHUP");
  expect(pids.filter(isRunning)).toEqual([]);
});

test("a timeout fails a check that exits 0 on it, and kills one that ignores it", async () => {
  const tasks = {
    polite: { argv: sh("trap 'exit 0' TERM; sleep 60 & wait"), timeout: "500ms" },
    stubborn: { argv: STUBBORN_FAMILY, timeout: "500ms" },
    patient: { argv: sh("sleep 0.05"), timeout: "30d" },
  };
  const p = project({ tasks, files });

  expect((await p.cli("run", "--jobs", "3")).code).toBe(124);

  const timedOut = { status: "failed", reasons: [{ code: "timeout" }] };
  expect(p.record("polite")).toMatchObject({ ...timedOut, exitCode: 0 });
  expect(p.record("stubborn")).toMatchObject({ ...timedOut, exitCode: null, signal: "SIGKILL" });
  expect(p.record("stubborn").durationMs).toBeGreaterThan(5000);
  expect((await family(p, "stubborn")).filter(isRunning)).toEqual([]);
  expect(p.record("patient").status).toBe("passed");
});

test("a second Ctrl-C kills a check that ignores the first", async () => {
  const p = project({ tasks: { t: PUPPET }, files });
  const checks = await puppets(p);
  const runner = p.start("run", "t");
  const check = await checks.next();
  await check.trap("SIGINT", null);

  runner.kill("SIGINT");
  await check.trapped();
  await sleep(150);
  runner.kill("SIGINT");

  expect((await runner.done).code).toBe(130);
  expect(p.record("t")).toMatchObject({ status: "unverified", signal: "SIGKILL" });
});

test("after SIGKILL of the runner nothing is left, and the earlier pass is over", async () => {
  const script = `[ -z "$HANG" ] || { ${STUBBORN_FAMILY[2]}; }`;
  const p = project({ tasks: { t: sh(script) }, files });
  await p.ok("run", "t");
  const runner = p.start("run", "t", { env: { HANG: "1" } });
  const pids = await family(p);
  expect(pids.map(isRunning)).toEqual([true, true]);

  runner.kill("SIGKILL");
  await runner.done;

  await expect.poll(() => pids.filter(isRunning), { timeout: 5000 }).toEqual([]);
  expect(await p.verdict("t")).toBe("unverified interrupted");

  // Nor does losing the state file hide the crash.
  p.remove("state.json");
  await p.ok("repair");
  expect(await p.verdict("t")).toBe("unverified interrupted");

  await p.ok("run", "t");
  const { entries } = (await p.ok("history", "--json")).json;
  expect(entries.map(({ status }) => status)).toEqual(["passed", "unverified", "passed"]);
  const crashLog = await p.ok("log", "t", "--run", entries[1].runId);
  expect(pidsIn(crashLog.stdout)).toEqual(pids);
});

test("neither a held pipe nor a read of stdin hangs a run, and leftovers are ended", async () => {
  const escapee = `const child = require("child_process").spawn("sleep", ["60"], { detached: true, stdio: "inherit" });
    child.unref(); console.log(String(child.pid), "ready")`;
  const tasks = {
    reader: ["cat"],
    leaver: sh("trap '' TERM; sleep 60 & echo $! ready"),
    escaper: ["node", "-e", escapee],
  };
  const p = project({ tasks, files });

  await p.ok("run", "--jobs", "3", { input: "typed at the runner" });

  expect(p.read("evidence/reader.log")).toBe("");
  expect((await family(p, "leaver")).map(isRunning)).toEqual([false]);
  // It left the group, so it is not ours to end, but the run did not wait for it.
  const [escaped] = await family(p, "escaper");
  expect(isRunning(escaped)).toBe(true);
  process.kill(escaped, "SIGKILL");
});

test("what a leftover writes as it is ended still counts against the run", async () => {
  const leftover = `trap 'echo late >a; exit' TERM; touch "$HOME/armed"; sleep 60 & wait`;
  const script = `(${leftover}) & until [ -e "$HOME/armed" ]; do sleep 0.01; done`;
  const p = project({ tasks: { t: sh(script) }, files });

  expect((await p.cli("run", "t")).code).toBe(1);

  expect(p.record("t").reasons).toMatchObject([{ code: "changed-during-run", modified: ["a"] }]);
});
