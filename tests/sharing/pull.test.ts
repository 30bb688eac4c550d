import { cpSync, readdirSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { verdicts } from "../gate/outcome.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import {
  FAILING,
  FICKLE,
  latestRun,
  problemsOf,
  remake,
  rename,
  team,
  teamWithoutGit,
  upload,
} from "./team.ts";

const DEEP = "[".repeat(100_000) + "]".repeat(100_000);

const DAMAGE = {
  "log-edited": (place, run) => place.write(run.log, "edited"),
  "log-missing": (place, run) => place.remove(run.log),
  "log-linked": (place, run) => {
    rename(place, run.log, "elsewhere.txt");
    symlinkSync(place.path("elsewhere.txt"), place.path(run.log));
  },
  "manifest-edited": (place, run) => place.write(run.manifest, ""),
  "signature-torn": (place, run) => place.write(run.log.replace(/log$/, "sig"), "-----BEGIN"),
  "record-edited": (place, run) => place.edit(run.record, (record) => record.durationMs++),
  "record-torn": (place, run) => truncateSync(place.path(run.record), 20),
  "record-huge": (place, run) => truncateSync(place.path(run.record), 2 ** 25),
  "record-deep": (place, run) =>
    place.write(run.record, place.read(run.record).replace("{", `{"x":${DEEP},`)),
  "record-missing": (place, run) => place.remove(run.record),
  "named-unfinished": (place, run) =>
    rename(place, run.record, run.record.replace("passed", "interrupted")),
  "named-otherwise": (place, run) =>
    rename(place, run.record, run.record.replace(/\w{16}\.passed/, `${"0".repeat(16)}.passed`)),
  "named-failure-elsewhere": (place, run) =>
    rename(place, run.record, run.record.replace(/\..*/, ".other-cpu.unknown.failed.json")),
  "dated-ahead": (place, run) =>
    remake(place, run, { runId: run.runId.replace(/^\d+/, "9".repeat(15)) }),
};

test("a bad run is named and holds back older passes, until a good copy or a new run", async () => {
  const names = Object.keys(DAMAGE);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
  const { author, clone } = teamWithoutGit({ tasks: each(FICKLE) });
  await author.ok("run");
  upload(author, "older");
  const [worker, gate] = [clone("worker"), clone("gate")];
  await worker.ok("run");
  upload(worker, "good");
  const bad = upload(worker, "bad");
  for (const [task, damage] of Object.entries(DAMAGE)) damage(bad, latestRun(bad, `runs/${task}`));

  const pulled = await author.ok("pull", "--from", "../bad", "--json");
  expect(problemsOf(pulled)).toEqual(names.map((task) => `${task} damaged`));
  const held = await author.ok("status", "--json");
  expect(verdicts(held)).toEqual(each("unverified record-altered"));
  expect(held.json.tasks[0].reasons[0].message).toMatch(/its log was altered$/);

  await author.ok("run");
  const again = await author.ok("pull", "--from", "../bad");
  expect(again.lastLine).toContain(`${names.length} runs did not arrive whole.`);
  expect(await author.verdicts()).toEqual(each("passed"));

  // The older passes may also come later.
  await gate.ok("pull", "--from", "../bad");
  await gate.ok("pull", "--from", "../older");
  await gate.ok("repair");
  expect(await gate.verdicts()).toEqual(each("unverified record-altered"));
  const cured = await gate.ok("pull", "--from", "../bad", "--from", "../good", "--json");
  expect(cured.json.imported).toHaveLength(names.length);
  expect(await gate.verdicts()).toEqual(each("passed"));
});

test("a bad run on the ref is contained, spares other inputs, and is mended by a push", async () => {
  const { author, clone, editRef } = team({ tasks: { t: FICKLE, u: FICKLE } });
  const other = clone("other");
  other.write("a.txt", "other\n");
  await other.ok("run");
  await author.ok("run");
  await author.ok("push");
  editRef((ref) => {
    const { record } = latestRun(ref, "v1/%2F/runs/t");
    ref.remove(record);
    symlinkSync("../../../../a.txt", ref.path(record));
    ref.write("v1/%2F/runs/u/deep/\x1b[2J.json", "{}");
    ref.write("v1/%2F/runs/test%3Aold/1-00000000.log", "");
    ref.write("v1/%2F/notes/main.json", "[]");
    ref.write("v1/%2F/notes/deep.json", `{"x":${DEEP}}`);
  });

  const { stdout } = await other.ok("pull");

  expect(stdout).toMatch(/t, run \S+: left out, because it is not a regular file/);
  expect(stdout).toContain("u, run deep/\\x1b[2J.json: left out, because its name is not a run's");
  expect(stdout).toContain("notes/main.json: left out, because it is not a note");
  expect(stdout).toContain("notes/deep.json: left out, because it nests too deeply");
  expect(stdout).toContain("Left out the runs of test:old");
  expect(readdirSync(other.path("evidence/runs"))).toEqual(["t", "u"]);
  expect(await other.verdicts()).toEqual({ t: "passed", u: "unverified record-altered" });
  // Neither the placeholder nor the pass that it holds back is passed on.
  expect((await other.ok("push", "--dry-run", "--json")).json.sent).toMatchObject([{ task: "t" }]);

  await author.ok("push");
  await other.ok("pull");
  other.git("checkout", "a.txt");
  expect(await other.verdict("t")).toBe("passed");
});

test("a failure counts without its log, and a damaged pass does not lift it", async () => {
  const { author, clone } = teamWithoutGit({ tasks: { t: FICKLE } });
  const worker = clone("worker");
  await worker.cli("run", FAILING);
  remake(worker, latestRun(worker, "evidence/runs/t"), { platform: "other-cpu" });
  upload(worker, "good");
  const failure = latestRun(worker, "evidence/runs/t");
  await worker.cli("run", "t");
  remake(worker, latestRun(worker, "evidence/runs/t"), { platform: "other-cpu" });
  worker.remove(failure.log);
  worker.remove(latestRun(worker, "evidence/runs/t").log);
  await author.ok("run");

  await author.ok("pull", "--from", worker.root);
  expect(await author.verdict("t")).toBe("failed exit-code log-missing");
  await author.ok("pull", "--from", "../good");
  expect(await author.verdict("t")).toBe("failed exit-code");
});

test("a local run stays local and unchanged, whatever claims its name", async () => {
  const { author } = teamWithoutGit({ tasks: { t: FICKLE, u: FICKLE } });
  await author.ok("run");
  const before = readdirSync(author.path("evidence/runs/t"));
  const copy = upload(author, "copy");
  copy.write(latestRun(copy, "runs/t").log, "edited");
  remake(copy, latestRun(copy, "runs/u"), { status: "failed", result: "failed", exitCode: 1 });

  const pulled = await author.ok("pull", "--from", "../copy", "--from", "evidence", "--json");

  expect(problemsOf(pulled)).toEqual(["u damaged"]);
  expect(readdirSync(author.path("evidence/runs/t"))).toEqual(before);
  expect(await author.verdicts()).toEqual({ t: "passed", u: "unverified record-altered" });
});

test("a pull during a run leaves the state to the runner, and unfinished runs behind", async () => {
  const { author, clone } = teamWithoutGit({ tasks: { t: PUPPET } });
  const checks = await puppets(author);
  const runner = author.start("run");
  const local = await checks.next();
  const worker = clone("worker");
  const elsewhere = worker.start("run");
  (await checks.next()).exit(1);
  await elsewhere.done;

  expect(problemsOf(await worker.ok("pull", "--from", author.root, "--json"))).toEqual([
    "t unfinished",
  ]);
  expect((await author.ok("pull", "--from", worker.root, "--json")).json.busy).toEqual(["t"]);
  expect(author.record("t").status).toBe("running");
  local.exit(0);

  expect((await runner.done).code).toBe(1);
  expect(await author.verdict("t")).toBe("failed exit-code");
});

test("pruning keeps today's imported runs, and remembers a failure that the remote never saw", async () => {
  const { author, clone } = team({ tasks: { t: FICKLE }, keepRuns: 1 });
  for (const text of ["a\n", "b\n", "c\n"]) {
    author.write("a.txt", text);
    await author.ok("run");
    await author.ok("push");
  }
  const other = clone("other");
  expect((await other.ok("pull", "--json")).json.imported).toHaveLength(2);
  expect((await other.ok("pull", "--json")).json.imported).toEqual([]);
  expect(await other.verdict("t")).toBe("passed");

  await author.cli("run", "t", FAILING);
  author.write("a.txt", "d\n");
  await author.ok("run");
  author.write("a.txt", "c\n");
  expect(problemsOf(await author.ok("pull", "--json"))).toEqual(["t overruled"]);
  expect(await author.verdict("t")).toBe("pending inputs-changed");
});

test("--from finds evidence where downloads leave it, and refuses what is none", async () => {
  const { author, clone } = team({ tasks: { t: FICKLE } });
  await author.ok("run");
  upload(author, "downloads/with-state/evidence");
  const linked = upload(author, "linked");
  cpSync(linked.path("runs/t"), linked.path("real"), { recursive: true });
  linked.remove("runs/t");
  symlinkSync("../real", linked.path("runs/t"));
  const gate = clone("gate");
  const refusal = async (...args) => {
    const { code, stderr } = await gate.cli("pull", ...args);
    return `${code} ${stderr}`;
  };

  expect(await refusal("--from", "a.txt")).toMatch(/^2 .*is not a folder/);
  expect(await refusal("--from", "checks")).toMatch(/^2 .*holds no evidence/);
  expect(await refusal("--from", "../linked")).toMatch(/^2 .*symbolic link/);
  expect(await refusal("origin", "--from", "../downloads")).toMatch(
    /^2 .*either a remote or --from/,
  );
  expect((await gate.ok("pull")).lastLine).toContain("Nothing new in origin.");
  expect(gate.has("evidence")).toBe(false);

  await gate.ok("pull", "--from", "../downloads");
  await gate.ok("verify");
});
