import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

// As in advice.test.ts, each test lifts the advice out of the output and follows it.

const files = { "src/a": "good" };
const check = ["grep", "-q", "good", "src/a"];
const commandIn = (text) => /: checkpoint ([^\n]*)/.exec(text)[1].split(" ");

test("a `remove` that covers a source is narrowed", async () => {
  const rebuild = { incremental: [], remove: ["src/*"] };
  const p = project({ files, tasks: { t: { argv: check, rebuild } } });
  const { stdout, stderr } = await p.cli("run");
  const [, key, parent] = /Narrow "(\w+)" in its "(\w+)"/.exec(stdout + stderr);

  p.editRegistry(({ tasks }) => Object.assign(tasks.t[parent], { [key]: ["src/*.o"] }));

  await p.ok("run");
});

test("records behind a link get a real path", async () => {
  const p = project({ files, evidence: "out/evidence", tasks: { t: check } });
  mkdirSync(p.path("../elsewhere"));
  symlinkSync("../elsewhere", p.path("out"));
  const [, key] = /Set "(\w+)" in .* to a real path/.exec((await p.cli("run")).stderr);

  p.editRegistry((registry) => Object.assign(registry, { [key]: "records" }));

  await p.ok("run");
});

test("a TRX report moves to its own key", async () => {
  const result = '<UnitTestResult testName="a" outcome="Passed"/>';
  const argv = sh(`echo '<TestRun><Results>${result}</Results></TestRun>' > r.xml`);
  const p = project({ files, tasks: { t: { argv, expect: { junit: "r.xml" } } } });
  const [, key] = /name it in "expect\.(\w+)"/.exec((await p.cli("run")).stdout);

  p.register({ tasks: { t: { argv, expect: { [key]: "r.xml" } } } });

  await p.ok("run");
});

test("a manual task, which a watcher refuses, is run once", async () => {
  const p = project({ files, tasks: { t: { argv: check, manual: true } } });

  await p.ok(...commandIn((await p.cli("run", "t", "--watch")).stderr));

  await p.ok("verify", "t");
});

test("the log of the run that decides is shown, though it is not the latest", async () => {
  const p = project({ files, tasks: { t: ["cat", "src/a"] } });
  await p.ok("run");
  p.write("src/a", "other");
  await p.ok("run");
  p.write("src/a", "good");

  const { stdout } = await p.ok(...commandIn((await p.cli("log", "t")).stderr));

  expect(stdout.trim()).toBe("good");
});

test("an empty note is cleared instead", async () => {
  const p = project({ files, tasks: { t: check } });
  await p.ok("note", "Half-way");

  await p.ok(...commandIn((await p.cli("note", "")).stderr));

  expect((await p.ok("note", "--json")).json.note).toBeNull();
});
