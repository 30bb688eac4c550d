import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

// Each test lifts the advice out of the output and follows it, and then breaks a source.

const SOURCE = { "src/a": "good" };
const check = { argv: ["grep", "-q", "good", "src/a"] };

/** The first of our commands that the text names, as arguments. */
const commandIn = (text) => /checkpoint ([^\n]*?)\.?$/m.exec(text)[1].split(" ");
const hintsOf = ({ json }) => json.tasks[0].reasons.map(({ hint }) => hint).join(" ");

async function expectSoundPass(p) {
  await p.ok("run", "-q");
  expect((await p.ok("verify", "--json")).json.findings).toEqual([]);
  p.write("src/a", "bad");
  expect((await p.cli("verify")).code).toBe(1);
}

describe("an edit of the registry", () => {
  test("for an entry that may be absent", async () => {
    const p = project({ files: SOURCE, tasks: { t: { ...check, files: ["src", "local.cfg"] } } });
    const [, key] = /absent goes in "(\w+)"/.exec(hintsOf(await p.cli("status", "--json")));

    p.register({ tasks: { t: { ...check, files: ["src"], [key]: ["local.cfg"] } } });

    await expectSoundPass(p);
  });

  test("for a shim's version file, in a task that has no files of its own", async () => {
    const p = project({ files: SOURCE, tasks: { t: { ...check, tools: ["python"] } } });
    p.write("../.pyenv/shims/python", '#!/bin/sh\nexec pyenv exec python "$@"\n', 0o755);
    p.env.PATH = `${p.home}/.pyenv/shims:${p.env.PATH}`;
    const [, path, key] = /add (\S+) to "(\w+)"/.exec((await p.ok("inspect", "t")).stdout);

    p.write(path, "3.12");
    p.editRegistry(({ tasks }) => Object.assign(tasks.t, { [key]: [path] }));

    expect((await p.ok("inspect", "t")).stdout).toContain(`${path} is an input`);
    await expectSoundPass(p);
  });

  test("for a test that passed on a retry", async () => {
    const report =
      '<testsuite><testcase name="a"><failure/></testcase><testcase name="a"/></testsuite>';
    const t = {
      argv: sh(`grep -q good src/a && echo '${report}' > r.xml`),
      expect: { junit: "r.xml" },
    };
    const p = project({ files: SOURCE, tasks: { t } });
    const [, pair, key] = /set ("\w+": \w+) in "(\w+)"/.exec(hintsOf(await p.cli("run", "--json")));

    p.editRegistry(({ tasks }) => Object.assign(tasks.t[key], JSON.parse(`{${pair}}`)));

    await expectSoundPass(p);
  });

  test("for a report that was written elsewhere", async () => {
    const writing = (path) => sh(`echo '<testsuite><testcase name="a"/></testsuite>' > ${path}`);
    const t = { argv: writing("../r.xml"), expect: { junit: "r.xml" } };
    const p = project({ files: SOURCE, tasks: { t } });
    const [, key] = /where "expect\.(\w+)" says/.exec(hintsOf(await p.cli("run", "--json")));

    p.register({ tasks: { t: { ...t, argv: writing(t.expect[key]) } } });

    await expectSoundPass(p);
  });
});

describe("an edit that a message names", () => {
  test("an entry that matches nothing asks for a fix, and not just for a run", async () => {
    const p = project({ files: SOURCE, tasks: { t: { ...check, files: ["scr"] } } });
    const { lastLine } = await p.cli("run");
    expect(lastLine).toMatch(/After a fix: checkpoint run$/);
    expect((await p.cli("status")).lastLine).toMatch(/After a fix: checkpoint run$/);

    p.register({ tasks: { t: { ...check, files: ["src"] } } });

    expect((await p.cli("status")).lastLine).toMatch(/Next: checkpoint run$/);
    await expectSoundPass(p);
  });

  test("a variable's name goes to --env, and its value to setEnv", async () => {
    const p = project({ files: SOURCE, tasks: {} });
    const command = ["--", ...sh('test "$MODE" = ci && grep -q good src/a')];
    const { stderr } = await p.cli("add", "t", "--env", "MODE=ci", ...command);
    const [, flag, name, key] = /: (--env) (\w+)\. .* in "(\w+)"/.exec(stderr);

    await p.ok("add", "t", flag, name, ...command);
    p.editRegistry(({ tasks }) => Object.assign(tasks.t, { [key]: { [name]: "ci" } }));

    await expectSoundPass(p);
  });

  test("a check that cleans its tree spares the records", async () => {
    const cleaning = (...flags) => sh(`git clean -fdxq ${flags.join(" ")}; grep -q good src/a`);
    const p = project({ files: SOURCE, tasks: { t: cleaning() }, git: true });
    expect(hintsOf(await p.cli("run", "--json"))).toContain(
      "spare the evidence folder and the state file",
    );

    p.register({ tasks: { t: cleaning("-e evidence", "-e state.json") } });

    await expectSoundPass(p);
  });

  test("a pipe that no clean copy can hold is excluded", async () => {
    const p = project({ files: SOURCE, tasks: { t: { ...check, clean: true } } });
    execFileSync("mkfifo", [p.path("src/pipe")]);
    const { refusal } = (await p.cli("run", "--json")).json.tasks[0];
    const [, path, key] = /cannot copy (\S+), .* add it to "(\w+)"/.exec(refusal.message);

    p.editRegistry((registry) => Object.assign(registry, { [key]: [path] }));

    await expectSoundPass(p);
  });

  test("line endings stop counting", async () => {
    const p = project({ files: { "src/a": "good\n" }, tasks: { t: check } });
    await p.ok("run", "-q");
    p.write("src/a", "good\r\n");
    const [, pair] = /set ("\w+": \w+) on/.exec(hintsOf(await p.cli("status", "--json")));

    p.editRegistry(({ tasks }) => Object.assign(tasks.t, JSON.parse(`{${pair}}`)));
    await p.ok("run", "-q");
    p.write("src/a", "good\n");

    await expectSoundPass(p);
    expect(p.read("checks/registry.json")).toContain("normalizeEol");
  });

  test("the records move out of the way of another tool's files", async () => {
    const files = { ...SOURCE, "state.json": '{"theirs":1}', "evidence/photo": "theirs" };
    const p = project({ files, tasks: { t: check } });
    const moved = [];
    for (let round = 0; round < 2; round++) {
      const [, key, path] = /set "(\w+)" in .* such as "(.*)"/.exec((await p.cli("run")).stderr);
      p.editRegistry((registry) => Object.assign(registry, { [key]: path }));
      moved.push(key);
    }

    expect(moved.sort()).toEqual(["evidence", "state"]);
    await expectSoundPass(p);
    expect([p.read("state.json"), p.read("evidence/photo")]).toEqual(['{"theirs":1}', "theirs"]);
  });

  test("unittest's skipped subtests are told apart with -v", async () => {
    const end = "echo; echo Ran 1 test in 0.001s; echo; echo 'OK (skipped=2)'";
    const test = "test_a (shop.Cart.test_a)";
    const subtests = [1, 2].map((i) => `  ${test} (i=${i}) ... skipped 'no'`);
    const verbose = [`${test} ... `, ...subtests].map((line) => `echo "${line}"`).join("; ");
    const script = `if [ "$1" = -v ]; then ${verbose}; else echo ss; fi; ${end}`;
    const t = { argv: [...sh(script), "unittest"], expect: { minTests: 1 } };
    const p = project({ files: SOURCE, tasks: { t } });
    const [, flag] = /add (-\w) to the command/.exec(hintsOf(await p.cli("run", "--json")));

    p.editRegistry(({ tasks }) => tasks.t.argv.push(flag));

    await expectSoundPass(p);
  });
});

describe("a command", () => {
  test.each([
    ["a lost log", ["log", "t"], (p) => p.remove("evidence/t.log")],
    ["a disabled guide", ["guide", "t"], (p) => p.write("checks/t.md", "---\nenabled: false\n---")],
  ])("in the error about %s mends it", async (_, args, spoil) => {
    const p = project({ files: SOURCE, tasks: { t: check } });
    await p.ok("run", "-q");
    spoil(p);

    await p.ok(...commandIn((await p.cli(...args)).stderr));

    await p.ok(...args);
  });

  test.each([
    ["a prerequisite", { t: { ...check, needs: ["b"] }, b: { ...check, required: false } }],
    ["a manual one", { t: { ...check, needs: ["b"] }, b: { ...check, manual: true } }],
    ["a disabled one", { t: { ...check, needs: ["b"] }, b: { ...check, enabled: false } }],
    ["a clean task", { t: { ...check, clean: true, needs: ["b"] }, b: { ...check, manual: true } }],
  ])("leads past %s to a pass, and never twice the same way", async (_, tasks) => {
    const p = project({ files: SOURCE, tasks, git: true });
    const followed = [];

    for (let { json } = await p.cli("verify", "--json"); !json.ok; ) {
      expect(followed).not.toContain(json.next);
      followed.push(json.next);
      await p.cli(...commandIn(json.next));
      ({ json } = await p.cli("verify", "--json"));
    }

    expect(followed).not.toEqual([]);
  });

  test.each([
    ["log t", "log t"],
    ["log", "log"],
    ["remove b", "remove b"],
    ["ls", "status"],
  ])("in the error of %s lets the work go on", async (line, retry) => {
    const p = project({ files: SOURCE, tasks: { t: { ...check, needs: ["b"] }, b: check } });
    await p.ok("run", "b", "-q");
    if (line === "log") for (const path of ["state.json", "evidence"]) p.remove(path);

    const { stderr } = await p.cli(...line.split(" "));
    expect((await p.cli(...commandIn(stderr))).code).toBe(0);

    expect((await p.cli(...retry.split(" "))).code).toBe(0);
  });

  test("mends a damaged state, and keeps the pass", async () => {
    const p = project({ files: SOURCE, tasks: { t: check } });
    await p.ok("run", "-q");
    p.write("state.json", "{");

    await p.ok(...commandIn((await p.cli("status")).stderr));

    await expectSoundPass(p);
  });

  test("git add brings a file that was checked into the index", async () => {
    const p = project({ files: SOURCE, tasks: { t: check }, git: true });
    p.write("src/new", "");
    await p.ok("run", "-q");
    const refused = await p.cli("verify", "--staged", "--json");
    const [, verb] = /git (\w+) it/.exec(hintsOf(refused));

    const args = [verb, ...refused.json.tasks[0].reasons[0].removed];
    execFileSync("git", args, { cwd: p.root, env: p.env });

    await p.ok("verify", "--staged");
  });
});
