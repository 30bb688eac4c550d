import { cpSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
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

test("a runner that prints no summary gets its flag, or has its report named", async () => {
  const verbose = "printf '%s\\n' '=== RUN   TestA' '--- PASS: TestA (0.00s)' PASS";
  const report = `echo '<testsuite><testcase name="a"/></testsuite>' > r.xml`;
  const go = sh(`test "$0" = -v && ${verbose}; printf 'ok  \\tshop\\t0.002s\\n'`);
  const counted = (argv) => ({ argv, expect: { minTests: 1 }, outputs: ["r.xml"] });
  const p = project({ files, tasks: { go: counted(go), silent: counted(sh(report)) } });
  const hints = (await p.cli("run", "--json")).json.tasks.map(({ reasons }) => reasons[0].hint);
  const [, flag] = /go test needs (-\w)/.exec(hints[0]);
  const [, key] = /name a report in "expect\.(\w+)"/.exec(hints[1]);

  p.editRegistry(({ tasks }) => {
    tasks.go.argv.push(flag);
    tasks.silent.expect[key] = "r.xml";
  });

  await p.ok("run");
});

test("a lost key is where the hint says, and the pass holds again once it is back", async () => {
  const ignores = { ".gitignore": ".env\n/state.json*\n/evidence/\n", ".env": "PIN=1\n" };
  const p = project({ files: { ...files, ...ignores }, tasks: { t: check }, git: true });
  await p.ok("run", "-q");
  renameSync(p.path("../.local"), p.path("../backup"));
  const [, key] = /~\/(\S+)\. A new run mends/.exec((await p.status("t")).reasons[0].hint);

  cpSync(p.path("..", key.replace(".local", "backup")), p.path("..", key));

  await p.ok("verify");
});

test.each(["push", "pull"])("in place of a %s outside git, a folder is copied", async (command) => {
  const [author, other] = [1, 2].map(() => project({ files, tasks: { t: check } }));
  await author.ok("run", "-q");
  const { stderr } = await other.cli(command);

  const [, folder] = /copy the (\w+) folder/.exec(stderr);
  cpSync(author.path(folder), other.path("../copy"), { recursive: true });
  await other.ok(...commandIn(stderr.replace("<folder>", "../copy")));

  await other.ok("verify");
});

test("a task that is there already is replaced with the flag", async () => {
  const p = project({ files, tasks: { t: ["false"] } });
  const [, flag] = /Add (--\w+) to replace/.exec((await p.cli("add", "t", "--", ...check)).stderr);

  await p.ok("add", "t", flag, "--", ...check);

  await p.ok("run");
});

test.each(["grep -q 'good' src/a", "cat src/* | grep -q good"])(
  "the string %j becomes an argv that does the same",
  async (t) => {
    const p = project({ files, tasks: { t } });
    const [, argv] = /Write (\[.*\])\./.exec((await p.cli("run")).stderr);

    p.register({ tasks: { t: JSON.parse(argv) } });

    await p.ok("run");
    p.write("src/a", "bad");
    expect((await p.cli("run")).code).toBe(1);
  },
);

test("an unknown run's id is looked up in the history", async () => {
  const p = project({ files, tasks: { t: ["cat", "src/a"] } });
  await p.ok("run", "-q");
  const { stderr } = await p.cli("log", "t", "--run", "ffffffff");

  const [{ runId }] = (await p.ok(...commandIn(stderr), "--json")).json.entries;

  expect((await p.ok("log", "t", "--run", runId)).stdout.trim()).toBe("good");
});
