import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECK, checks, FAILING, orderOf, plantRun, snapshot } from "../store/rig.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const FAILURE = {
  status: "failed",
  result: "failed",
  exitCode: 1,
  reasons: [{ code: "exit-code", message: "exit 1" }],
};

test("a pass on A survives a failure on B, but not a later one on A, which is flaky", async () => {
  const p = checks(["t"]);
  await p.ok("run", "t");
  const pass = p.record("t");
  p.write("input", "B\n");
  await p.cli("run", "t", FAILING);

  p.write("input", "A\n");

  const back = (await p.ok("verify", "--json")).json;
  expect(back).toMatchObject({ tasks: [{ latest: false, run: pass }], findings: [] });

  await p.cli("run", "t", FAILING);

  expect((await p.cli("verify", "--json")).json).toMatchObject({
    ok: false,
    tasks: [{ status: "failed" }],
    findings: [{ code: "flaky", task: "t", message: "1 pass and 1 failure on these same inputs" }],
  });
});

test("an earlier pass needs its own log in history", async () => {
  const p = checks(["t"]);
  await p.ok("run", "t");
  const { runId } = p.record("t");
  p.write("input", "B\n");
  await p.ok("run", "t");
  p.write("input", "A\n");

  p.write(`evidence/runs/t/${runId}.log`, "C\n");

  expect(await p.verdict("t")).toBe("unverified log-altered");
});

test("reading changes no verdict and no record, and creates nothing before a run", async () => {
  const p = checks(["passes", "fails", "never"]);
  const untouched = snapshot(p.root);
  await Promise.all([p.ok("status"), p.cli("verify"), p.ok("history")]);
  expect([snapshot(p.root), p.has("evidence")]).toEqual([untouched, false]);
  await Promise.all([p.ok("run", "passes"), p.cli("run", "fails", FAILING)]);
  p.write("input", "B\n");
  const before = snapshot(p.root);

  const first = await p.ok("status", "--json");
  await Promise.all([p.cli("verify"), p.ok("history"), p.ok("log", "fails")]);
  const second = await p.ok("status", "--json");

  expect(first.json.tasks.map(({ status }) => status)).toEqual(["pending", "failed", "pending"]);
  expect(second.json).toEqual(first.json);
  expect(snapshot(p.root)).toEqual(before);
});

test("the newest run of each platform counts, and a failure on any decides", async () => {
  const interrupted = {
    status: "unverified",
    result: "unverified",
    reasons: [{ code: "interrupted", message: "interrupted" }],
  };
  const elsewhere = { platform: "plan9-mips", imported: true };
  // Each run's `order` is relative to a local pass.
  const stories = {
    failedEarlier: [{ ...elsewhere, ...FAILURE, order: -1 }],
    liftedThere: [
      { ...elsewhere, ...FAILURE, order: 1 },
      { ...elsewhere, order: 2, hasSeenAll: true },
    ],
    unseenThere: [
      { ...elsewhere, ...FAILURE, order: 1 },
      { ...elsewhere, order: 2 },
    ],
    doubtedThere: [
      { ...elsewhere, ...FAILURE, order: -2 },
      { ...elsewhere, status: "pending", order: -1 },
    ],
    liftedHere: [
      { ...FAILURE, imported: true, order: -2 },
      { order: -1, hasSeenAll: true },
    ],
    unseenHere: [{ ...FAILURE, imported: true, order: -1 }],
    cancelledThere: [{ ...elsewhere, ...interrupted, order: 1 }],
    neverEnded: [{ ...elsewhere, status: "running", result: null, order: 1 }],
    otherFiles: [{ ...elsewhere, ...FAILURE, fingerprint: "f".repeat(64), order: 1 }],
  };
  const p = checks(Object.keys(stories));
  await p.ok("run");

  for (const [task, runs] of Object.entries(stories)) {
    const pass = p.record(task);
    for (const { hasSeenAll, ...run } of runs) {
      const ids = readdirSync(p.path("evidence/runs", task)).map((name) => name.split(".")[0]);
      plantRun(p, pass, { ...run, order: orderOf(pass) + run.order, seen: hasSeenAll ? ids : [] });
    }
  }

  expect(await p.verdicts()).toEqual({
    failedEarlier: "failed exit-code",
    liftedThere: "passed",
    unseenThere: "failed exit-code",
    doubtedThere: "failed exit-code",
    liftedHere: "passed",
    unseenHere: "failed exit-code",
    cancelledThere: "passed",
    neverEnded: "passed",
    otherFiles: "passed",
  });
});

test("after the clock is set back, a new failure still outranks the pass before it", async () => {
  const p = checks(["t"]);
  p.write("../ahead.cjs", "const { now } = Date; Date.now = () => now() + 864e5;");
  await p.ok("run", "t", { env: { NODE_OPTIONS: `--require ${p.home}/ahead.cjs` } });
  expect(orderOf(p.record("t"))).toBeGreaterThan(Date.now());

  await p.cli("run", "t", FAILING);

  expect(await p.verdict("t")).toBe("failed exit-code");
});

test("a prerequisite that starts again meanwhile voids the run, even if it passes", async () => {
  const tasks = { build: CHECK, t: { argv: PUPPET, needs: ["build"] } };
  const p = project({ tasks, files: { input: "A\n" } });
  const steered = await puppets(p);
  const runner = p.start("run");
  const check = await steered.next();

  await p.ok("run", "build");
  await check.exit(0);

  expect((await runner.done).code).toBe(1);
  expect(await p.verdicts()).toEqual({ build: "passed", t: "pending prerequisite-changed" });
});

test("so does one whose input is edited meanwhile, even if the edit is undone afterwards", async () => {
  const t = { argv: sh("echo B >input"), files: ["spec"], needs: ["middle"] };
  const middle = { argv: ["true"], files: ["spec"], needs: ["build"] };
  const p = project({ tasks: { build: CHECK, middle, t }, files: { input: "A\n", spec: "" } });
  await p.cli("run");

  p.write("input", "A\n");

  expect(await p.verdicts()).toEqual({
    build: "passed",
    middle: "passed",
    t: "pending prerequisite-changed",
  });
});

const EDIT_AND_RESTORE = sh("echo B >input; echo A >input");

/** `input` is an input of `build` alone, which `t` needs by way of `middle`. */
function chain({ build, t }) {
  const tasks = {
    build: { argv: ["true"], files: ["input"], ...build },
    middle: { argv: ["true"], files: ["spec"], needs: ["build"] },
    t: { argv: EDIT_AND_RESTORE, files: ["spec"], needs: ["middle"], ...t },
  };
  return project({ tasks, files: { input: "A\n", spec: "" } });
}

test("a prerequisite's input that is edited and restored within the run voids it", async () => {
  const p = chain({});

  const { code, stdout } = await p.cli("run");

  expect(code).toBe(1);
  expect(stdout).toMatch(/"allowRewrite".*"input"|"input".*"allowRewrite"/);
  expect(await p.verdicts()).toEqual({
    build: "passed",
    middle: "passed",
    t: "pending changed-during-run",
  });
});

test.each([
  ["the task's allowRewrite", { t: { allowRewrite: ["input"] } }],
  ["the task's outputs", { t: { outputs: ["input"] } }],
  ["the prerequisite's allowRewrite", { build: { allowRewrite: ["input"] } }],
])("unless the file is in %s", async (_, keys) => {
  const p = chain(keys);

  await p.ok("run");

  expect(await p.verdict("t")).toBe("passed");
});

test("another platform's failure does not lend its exit code to a run that passed", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  const elsewhere = { platform: "plan9-mips", imported: true, order: 1 };
  plantRun(p, p.record("t"), { ...elsewhere, ...FAILURE, exitCode: 7 });

  expect((await p.cli("run", "t")).code).toBe(1);
});

test("fields from a later release are kept, and a reason from one is a doubt", async () => {
  const p = checks(["kept", "doubted", "other"]);
  await p.ok("run");
  const later = (task, changes) =>
    plantRun(p, p.record(task), { order: orderOf(p.record(task)) + 1, ...changes });
  const kept = later("kept", { novelty: { a: 1 } });
  const doubted = later("doubted", { reasons: [{ code: "novel-doubt", message: "new" }] });
  p.edit("state.json", (state) => {
    Object.assign(state, { novelty: 2 });
    Object.assign(state.tasks, { kept: { ...kept, remark: 3 }, doubted, unregistered: kept });
  });

  await p.ok("run", "other");
  await p.ok("repair");

  expect(JSON.parse(p.read("state.json"))).toMatchObject({
    novelty: 2,
    tasks: { kept: { novelty: { a: 1 }, remark: 3 }, unregistered: kept },
  });
  expect(await p.verdicts()).toMatchObject({ kept: "passed", doubted: "unverified novel-doubt" });
});

test("a check that removes or writes to its own evidence does not pass; its lock is no evidence", async () => {
  const tasks = {
    removes: sh("echo text; rm evidence/removes.log"),
    appends: sh("echo more >>evidence/appends.log"),
    overwrites: sh("echo text; until test -s $0; do :; done; printf T 1<>$0").concat(
      "evidence/overwrites.log",
    ),
    manifest: sh("rm evidence/runs/manifest/*.manifest"),
    locks: sh("rm -r evidence/.local"),
  };
  const p = project({ tasks, files: { a: "" } });

  expect((await p.cli("run")).code).toBe(1);

  expect(await p.verdicts()).toEqual({
    removes: "unverified log-missing",
    appends: "unverified log-altered",
    overwrites: "unverified log-altered",
    manifest: "unverified record-altered",
    locks: "passed",
  });
  const storedAsPassed = Object.keys(tasks).filter((task) => p.record(task).status === "passed");
  expect(storedAsPassed).toEqual(["locks"]);
});

test("a large log, which is read back by its checksum, shows one changed byte all the same", async () => {
  const print = "head -c 34000000 /dev/zero";
  const tasks = {
    intact: sh(print),
    overwrites: sh(`${print}; printf T 1<>evidence/overwrites.log`),
  };
  const p = project({ tasks, maxLogBytes: 2 ** 26, files: { a: "" } });

  await p.start("run", { stdio: "ignore" }).done;

  expect(p.record("overwrites").status).toBe("unverified");
  expect(await p.verdicts()).toEqual({ intact: "passed", overwrites: "unverified log-altered" });
  expect((await p.cli("verify", "intact")).code).toBe(0);
});

test("a check that cleans away all our files is recorded, and told what to spare", async () => {
  const p = project({ tasks: { t: ["git", "clean", "-qfdx"] }, files: { a: "" }, git: true });

  const { code, stdout, stderr } = await p.cli("run", "t");

  expect([code, stderr]).toEqual([1, ""]);
  expect(stdout).toContain("evidence/t.log was removed while it ran");
  expect(p.record("t")).toMatchObject({ status: "unverified", result: "passed" });
});

test("a check that ruins the state file has its run kept for repair", async () => {
  const p = project({ tasks: { t: sh("echo junk >state.json; exit 3") }, files: { a: "" } });

  const { code, stderr } = await p.cli("run", "t");

  expect([code, p.read("state.json")]).toEqual([2, "junk\n"]);
  expect(stderr).toContain("checkpoint repair");
  await p.ok("repair");
  expect(p.record("t")).toMatchObject({ status: "failed", exitCode: 3 });
});
