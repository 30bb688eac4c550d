import { readdirSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECK, checks, FAILING, orderOf, plantRun, recordFiles } from "../store/rig.ts";
import { project } from "../support/project.ts";

const outcomes = (p, task) => recordFiles(p, task).map((path) => path.split(".").at(-2));

test("history tells apart what was asked, allowed and executed, and the result", async () => {
  const tasks = {
    t: CHECK,
    off: { ...CHECK, enabled: false },
    needy: { ...CHECK, needs: ["t"] },
    escapes: { ...CHECK, files: ["../elsewhere"] },
    absent: ["no-such-program-anywhere"],
  };
  const p = project({ tasks, files: { input: "A\n" } });
  const requests = [["typo"], ["off"], ["needy"], ["escapes"], ["t", "--", "x"], ["absent"], ["t"]];
  for (const words of requests) await p.cli("run", ...words);

  const { entries } = (await p.ok("history", "--json")).json;

  const rows = entries.map(({ task, allowed, executed, status, reasons }) => [
    task,
    allowed,
    executed,
    status,
    reasons[0]?.code,
  ]);
  expect(rows.reverse()).toEqual([
    ["typo", false, false, null, "unknown-task"],
    ["off", false, false, null, "disabled"],
    ["needy", false, false, null, "NOT_READY"],
    ["escapes", false, false, null, "outside-root"],
    ["t", false, false, null, "extra-arguments"],
    ["absent", true, false, "unverified", "spawn-failed"],
    ["t", true, true, "passed", undefined],
  ]);
  const { stdout } = await p.ok("history", "t");
  expect(stdout).toMatch(/^\w{8} +t +✓ passed .*\n +t +- refused .*extra-arguments: .*\n$/);
});

test("log prints the latest or an earlier run, whole or its end, and warns if it was altered", async () => {
  const p = checks(["t"]);
  expect((await p.cli("log", "t", "--json")).json.error.code).toBe("no-log");
  p.write("input", "one\ntwo\nthree");
  await p.ok("run");
  const shortId = p.record("t").runId.slice(-8);
  const long = `${"x".repeat(70_000)}\n`;
  p.write("input", `first\n${long}last\n`);
  await p.ok("run");

  expect((await p.ok("log", "t", "--tail", "2")).stdout).toBe(`${long}last\n`);
  expect((await p.ok("log", "t", "--run", shortId)).stdout).toBe("one\ntwo\nthree");
  const { json } = await p.ok("log", "t", "--run", shortId, "--tail", "2", "--json");
  expect(json).toMatchObject({ text: "two\nthree", truncated: true, condition: "intact" });
  expect((await p.cli("log", "t", "--run", "../t", "--json")).json.error.code).toBe("unknown-run");

  p.write("evidence/t.log", "all fine\n");
  expect(await p.cli("log", "t")).toMatchObject({
    stdout: "all fine\n",
    stderr: "warning: evidence/t.log was altered: its hash is not the one that the run recorded.\n",
  });
});

test("beyond keepRuns the oldest go with their files, and imported runs evict no local one", async () => {
  const p = checks(["t"], { keepRuns: 2 });
  await p.ok("run");
  await p.ok("run", "t");
  const second = p.record("t");
  for (const step of [1, 2, 3])
    plantRun(p, second, { order: orderOf(second) + step, imported: true });

  await p.ok("run", "t");

  const { entries } = (await p.ok("history", "--json")).json;
  expect(entries.map(({ imported }) => imported)).toEqual([false, true, true, false]);
  const ids = readdirSync(p.path("evidence/runs/t")).map((name) => name.split(".")[0]);
  expect(new Set(ids)).toEqual(new Set(entries.map(({ runId }) => runId)));
  expect(entries.at(-1).runId).toBe(second.runId);
});

test("pruning keeps a failure for as long as a pass would count without it", async () => {
  const p = checks(["t"], { keepRuns: 1 });
  await p.ok("run");
  plantRun(p, p.record("t"), { order: 1, imported: true });
  await p.cli("run", "t", FAILING);
  p.write("input", "B\n");

  await p.ok("run", "t");

  p.write("input", "A\n");
  expect(outcomes(p, "t")).toEqual(["passed", "failed", "passed"]);
  expect(await p.verdict("t")).toBe("failed exit-code");
});

test("a failure stays in history if its tombstone cannot be written", async () => {
  const p = checks(["t"], { keepRuns: 1 });
  await p.cli("run", "t", FAILING);
  p.write("evidence/.local/forgotten", "a file in the folder's place");
  p.write("input", "B\n");

  await p.ok("run", "t");

  expect(outcomes(p, "t")).toEqual(["failed", "passed"]);
});

test("beyond 1 GiB in all the oldest go, but never a task's latest", async () => {
  const p = checks(["idle", "busy"]);
  await p.ok("run");
  await p.ok("run", "busy");
  const [oldest, newer] = recordFiles(p, "busy");
  // Sparse files have their size without taking up the disk.
  for (const record of [...recordFiles(p, "idle"), oldest, newer]) {
    truncateSync(p.path(record.replace(/\.[^/]*$/, ".log")), 400 * 2 ** 20);
  }

  await p.ok("run", "busy");

  expect([oldest, newer].map((path) => p.has(path))).toEqual([false, true]);
  expect(outcomes(p, "idle")).toEqual(["passed"]);
});
