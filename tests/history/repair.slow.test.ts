import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { checks, FAILING, recordFiles, snapshot } from "../store/rig.ts";

test("an edited record is never a pass, and repair brings back the truth or keeps the doubt", async () => {
  const markPassed = (run) =>
    Object.assign(run, { status: "passed", result: "passed", exitCode: 0, reasons: [] });
  const editState = (p, change) => p.edit("state.json", ({ tasks }) => change(tasks));
  // Each starts from a pass and then a failure on the same files. Second: the verdict after repair.
  const edits = {
    state: [(p) => editState(p, (tasks) => markPassed(tasks.state)), "failed"],
    borrowed: [
      (p) =>
        editState(p, (tasks) =>
          Object.assign(tasks.borrowed, markPassed(p.record("both")), { runId: "1-00000000" }),
        ),
      "failed",
    ],
    both: [
      (p, file) => {
        editState(p, (tasks) => markPassed(tasks.both));
        p.edit(file, markPassed);
      },
      "unverified",
    ],
    renamed: [
      (p, file) => renameSync(p.path(file), p.path(file.replace(".failed.", ".passed."))),
      "unverified",
    ],
    emptied: [(p, file) => p.write(file, ""), "unverified"],
    removed: [(p, file) => p.remove(file), "unverified"],
  };
  const names = Object.keys(edits);
  const p = checks(names);
  await p.ok("run");
  await p.cli("run", "--all", FAILING);

  for (const [task, [edit]] of Object.entries(edits)) edit(p, recordFiles(p, task).at(-1));

  expect(Object.values(await p.verdicts())).toEqual(names.map(() => "unverified record-altered"));
  const edited = p.read("state.json");
  const { setAside } = (await p.ok("repair", "--json")).json;
  expect(p.read(setAside)).toBe(edited);
  const { tasks } = (await p.ok("status", "--json")).json;
  expect(tasks.map(({ status }) => status)).toEqual(names.map((task) => edits[task][1]));
  await p.ok("run");
});

test("putting back an older state file hides no failure, nor does a damaged record", async () => {
  const p = checks(["intact", "damaged"]);
  await p.ok("run");
  const older = p.read("state.json");
  await p.cli("run", "--all", FAILING);
  p.write(recordFiles(p, "damaged").at(-1), "{");

  p.write("state.json", older);

  const verdicts = { intact: "failed exit-code", damaged: "unverified record-altered" };
  expect(await p.verdicts()).toEqual(verdicts);
  p.remove("state.json");
  await p.ok("repair");
  expect(await p.verdicts()).toEqual(verdicts);
});

test("a pass that is redated in both places is no pass, nor is one behind an unreadable newer run", async () => {
  const p = checks(["redated", "behind"]);
  await p.ok("run");
  const older = p.read("state.json");
  p.write("input", "B\n");
  await p.ok("run", "behind");
  p.writeAll({ input: "A\n", "state.json": older, [recordFiles(p, "behind").at(-1)]: "{" });

  const redate = (run) => Object.assign(run, { checkedAt: "2020-01-01T00:00:00.000Z" });
  p.edit("state.json", ({ tasks }) => redate(tasks.redated));
  p.edit(recordFiles(p, "redated")[0], redate);

  const doubt = "unverified record-altered";
  expect(await p.verdicts()).toEqual({ redated: doubt, behind: doubt });
});

test("an empty state file is reported, left alone, and then set aside and rebuilt", async () => {
  const p = checks(["passes", "fails", "never"]);
  await Promise.all([p.ok("run", "passes"), p.cli("run", "fails", FAILING)]);
  const whole = JSON.parse(p.read("state.json"));
  p.write("state.json", "");
  const before = snapshot(p.root);

  const refusals = await Promise.all(["status", "verify", "run"].map((name) => p.cli(name)));

  const stderr =
    "error: state.json is damaged: it is empty. To set it aside and rebuild it, run: checkpoint repair\n";
  for (const refusal of refusals) expect(refusal).toMatchObject({ code: 2, stdout: "", stderr });
  expect(snapshot(p.root)).toEqual(before);

  const { stdout } = await p.ok("repair");

  expect(p.read(/aside as (.*)\.\n/.exec(stdout)[1])).toBe("");
  expect(JSON.parse(p.read("state.json"))).toEqual(whole);
  expect((await p.ok("repair")).stdout).toBe("Nothing needed repair.\n");
});

test("after a merge of two branches' state, the markers are named and repair keeps both", async () => {
  const p = checks(["shared", "ours", "theirs"]);
  p.git("init", "-q", "-b", "main");
  p.commit();
  p.git("switch", "-qc", "side");
  await p.cli("run", "shared", "theirs", FAILING);
  p.commit();
  p.git("switch", "-q", "main");
  p.write("input", "B\n");
  await p.ok("run", "shared", "ours");
  p.commit();
  expect(() => p.git("merge", "side")).toThrow();
  const conflicted = p.read("state.json");

  const { error } = (await p.cli("status", "--json")).json;
  const { json } = await p.ok("repair", "--json");

  expect(error.code).toBe("invalid-state");
  expect(error.message).toContain("merge conflict markers");
  expect(p.read(json.setAside)).toBe(conflicted);
  expect([json.restoredLogs, p.read("evidence/shared.log")]).toEqual([["shared"], "B\n"]);
  expect(await p.verdicts()).toEqual({
    shared: "passed",
    ours: "passed",
    theirs: "failed exit-code inputs-changed",
  });
});

test("a missing or edited log voids a pass, until repair restores it from history", async () => {
  const p = checks(["missing", "edited", "lost"]);
  await p.ok("run");
  p.remove("evidence/missing.log");
  p.write("evidence/edited.log", "B\n");
  p.remove("evidence/lost.log");
  p.write(`evidence/runs/lost/${p.record("lost").runId}.log`, "B\n");

  expect(await p.verdicts()).toEqual({
    missing: "unverified log-missing",
    edited: "unverified log-altered",
    lost: "unverified log-missing",
  });
  const { json } = await p.ok("repair", "--json");

  expect(json).toMatchObject({ restoredLogs: ["missing", "edited"], lostLogs: ["lost"] });
  expect(Object.values(await p.verdicts())).toEqual(["passed", "passed", "unverified log-missing"]);
});

test("a state file without its evidence proves nothing", async () => {
  const p = checks(["t"]);
  await p.ok("run");

  p.remove("evidence");
  await p.ok("repair");

  expect(await p.verdict("t")).toBe("unverified log-missing record-altered");
});

test("a state file that an editor has saved again still holds", async () => {
  const p = checks(["t"]);
  await p.ok("run");
  const text = JSON.stringify(JSON.parse(p.read("state.json")), null, "\t");

  p.write("state.json", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"));

  expect(await p.verdict("t")).toBe("passed");
});
