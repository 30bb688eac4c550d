import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const named = (report, name) => report.tasks.find((task) => task.name === name);

test("a failing run cannot be handed over as all green", async () => {
  const tap = "printf '1..2\\nok 1 - adds\\nnot ok 2 - rounds\\n'; echo \"in $PWD\"; exit 3";
  const p = project({
    tasks: {
      lint: { argv: sh("echo clean"), files: ["src"] },
      unit: { argv: sh(tap), files: ["src"], expect: { tap: true } },
      docs: { argv: sh("true"), files: ["README"] },
      deploy: { argv: sh("true"), manual: true, required: false },
    },
    files: {
      "src/a.js": "",
      README: "old",
      "checks/unit.md": "Mind the rounding.\n",
      "checks/lint.md": "Not needed: it passes.\n",
      "checks/docs.md": "---\nenabled: false\n---\nNot needed: it is switched off.\n",
    },
    git: true,
  });
  await p.cli("run");
  p.write("README", "new");
  await p.ok("note", "All tests pass!");
  const state = p.read("state.json");

  const { stdout } = await p.ok("report");

  const commit = p.git("rev-parse", "HEAD").slice(0, 10);
  expect(stdout.split("\n").slice(0, 3)).toEqual([
    "## ❌ NOT VERIFIED: 1 of 3 required checks hold.",
    "",
    `\`~/project\` · branch \`main\` · commit \`${commit}\``,
  ]);
  for (const part of [
    "| `lint` | ✅ passed | `sh -c 'echo clean'` | exit 0, ",
    "| exit 3, 1 of 2 tests passed, 1 failed, ",
    "| `docs` | 🟡 pending | `sh -c true` | outdated (exit 0, ",
    "- `unit` **failed**: exit 3; 1 of 2 tests failed\n  - `rounds`\n",
    "- `docs` **pending**: README changed since it passed\n",
    "- `deploy` (optional) **pending**: has not run yet\n",
    "### Note (a claim, not verified",
    "```sh\ncheckpoint log unit\ncheckpoint run\n```",
    "not ok 2 - rounds\nin ~/project\n```",
    "Mind the rounding.",
    p.record("unit").logHash,
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain("Not needed");
  expect(stdout).not.toContain(p.home);
  expect(p.read("state.json")).toBe(state);
});

test("failures hide the home folder in every page, and the JSON keeps its records whole", async () => {
  const p = project({
    tasks: {
      build: sh('echo "error: cannot open $HOME/.cache/x"; exit 1'),
      unit: {
        argv: sh('echo 1..1; echo "not ok 1 - reads $HOME/y"; exit 1'),
        expect: { minTests: 1 },
      },
    },
  });
  await p.cli("run");

  for (const format of ["md", "html", "junit"]) {
    const { stdout } = await p.ok("report", "--format", format);
    expect(stdout).toContain("cannot open ~/.cache/x");
    expect(stdout).toContain("reads ~/y");
    expect(stdout).not.toContain(p.home);
  }
  const { json } = await p.ok("report", "--json");
  expect(named(json, "unit").run).toEqual(p.record("unit"));
});

test("with a base it has the changed files, their checks, the findings and a masked diff", async () => {
  const p = project({
    tasks: {
      unit: { argv: sh("echo all"), files: ["src"] },
      unrun: { argv: ["login", "made-up-value-1"], files: ["src/none"], required: false },
    },
    files: { "src/a.js": "one\n" },
    git: true,
  });
  p.git("checkout", "-qb", "work");
  p.editRegistry(({ tasks }) => {
    tasks.unit.argv = sh("echo fewer");
  });
  p.commit();
  p.writeAll({ "src/a.js": "key = made-up-value-1\n", Dockerfile: "FROM x\n" });
  await p.ok("note", "try made-up-value-1");
  await p.ok("run");
  p.env.API_TOKEN = "made-up-value-1";

  const { json, stdout } = await p.ok("report", "--base", "main", "--diff", "--json");

  expect(json).toMatchObject({ version: 1, ok: false, root: "~/project", branch: "work" });
  expect(named(json, "unit").status).toBe("passed");
  expect(json.findings.map(({ code }) => code)).toEqual(["weakened", "uncovered"]);
  expect(json.base.changedFiles.map(({ path, coveredBy }) => [path, ...coveredBy])).toEqual([
    ["Dockerfile"],
    ["checks/registry.json"],
    ["src/a.js", "unit"],
  ]);
  expect(json.diff).toContain("-one\n+key = ***\n");
  expect(json.diff).toContain("+FROM x\n");
  expect(named(json, "unrun").argv).toEqual(["login", "***"]);
  expect(stdout).not.toContain("made-up-value-1");
});

test("it names the checked inputs that the commit does not hold", async () => {
  const p = project({
    tasks: {
      build: { argv: sh("mkdir -p dist; echo x > dist/x"), files: ["src"], outputs: ["dist"] },
      unit: { argv: sh("true"), files: ["src", ".env", "data", "dist"], needs: ["build"] },
      unrun: { argv: sh("true"), files: ["other"], required: false },
    },
    files: {
      ".gitignore": "/state.json\n/evidence\n.env\ndata\ndist\n",
      ".env": "",
      "data/1": "",
      "data/2": "",
      "src/edited": "",
      "src/gone": "",
      "src/same": "",
      other: "",
    },
    git: true,
  });
  p.writeAll({ "src/edited": "x", "src/new": "", other: "x" });
  p.remove("src/gone");
  await p.ok("run");

  const { json } = await p.ok("report", "--json");

  expect(json.uncommitted).toEqual([".env", "data/", "src/edited", "src/gone", "src/new"]);
});

test("it works without git, and before the first commit", async () => {
  const p = project({ tasks: { t: sh("true") }, files: { a: "" } });
  await p.ok("run");
  const where = async () => {
    const { ok, commit, uncommitted } = (await p.ok("report", "--json")).json;
    return { ok, commit, uncommitted };
  };

  expect(await where()).toEqual({ ok: true, commit: null, uncommitted: null });
  p.git("init", "-q");
  expect(await where()).toEqual({ ok: true, commit: null, uncommitted: ["a"] });
});

test("a log is that of the deciding run, and is withheld unless it is the recorded one", async () => {
  const failing = (files) => ({ argv: sh("cat a; exit 1"), files });
  const p = project({
    tasks: { earlier: failing(["a"]), edited: failing(["b"]), linked: failing(["b"]) },
    files: { a: "10%\r100%\n\x1b[31mfirst\x1b[0m\n", b: "" },
  });
  const first = p.read("a");
  await p.cli("run");
  p.write("a", "second\n");
  await p.cli("run", "earlier");
  p.write("a", first);
  p.remove("evidence/edited.log");
  p.write("evidence/edited.log", "all good\n");
  writeFileSync(join(p.home, "private"), "private\n");
  p.remove("evidence/linked.log");
  symlinkSync(join(p.home, "private"), p.path("evidence/linked.log"));

  const { json } = await p.ok("report", "--json");

  expect(json.tasks.map(({ log }) => [log.condition, log.text])).toEqual([
    ["intact", "100%\nfirst\n"],
    ["altered", ""],
    ["altered", ""],
  ]);
  expect(named(json, "earlier").history.map(({ status }) => status)).toEqual(["failed", "failed"]);
});

test("a run that goes on, or was killed, is no pass, and its log has no hash to vouch for it", async () => {
  const p = project({ tasks: { t: PUPPET }, files: { a: "" } });
  const checks = await puppets(p);
  const runner = p.start("run");
  const check = await checks.next();
  await check.print("so far so good\n");
  await runner.printed("so far so good");

  expect((await p.ok("report")).stdout).toContain("- `t` **running**: it is still running");

  runner.kill("SIGKILL");
  await Promise.all([runner.done, check.gone]);
  const { stdout } = await p.ok("report");
  expect(stdout).toContain("- `t` **unverified**: interrupted");
  expect(stdout).toContain("so nothing vouches for it.\n\n```text\nso far so good\n```");
});

test("--profile chooses what is demanded, and the other tasks are still listed", async () => {
  const p = project({
    tasks: { quick: sh("true"), slow: sh("true") },
    profiles: { fast: ["quick"] },
    files: { a: "" },
  });
  await p.ok("run", "quick");

  const { stdout } = await p.ok("report", "--profile", "fast");

  expect(stdout).toContain("## ✅ VERIFIED: the fast check holds.");
  expect(stdout).toContain("- `slow` (optional) **pending**");
});

test("--output takes its format from the name, and warns where the file is an input", async () => {
  const p = project({
    tasks: { all: sh("true"), narrow: { argv: sh("true"), files: ["a"] } },
    files: { a: "", ".gitignore": "out\n" },
  });
  await p.ok("report", "-o", "evidence/report.html");
  expect(p.read("evidence/report.html")).toMatch(/^<!doctype html>/);
  await p.ok("run");

  const { stdout } = await p.ok("report", "-o", "out/deep/report.xml");
  expect(stdout).toBe("Wrote out/deep/report.xml.\nVERIFIED: 2 of 2 required checks hold.\n");
  expect(p.read("out/deep/report.xml")).toContain("<testsuites");

  const { code, stderr } = await p.cli("report", "-o", "report.md");
  expect(code).toBe(0);
  expect(stderr).toContain("warning: report.md is an input of all, so writing it voids a pass.");
});

test("what it cannot report on is exit 2, and no record is overwritten", async () => {
  const p = project({ tasks: { t: sh("true") }, git: true });
  mkdirSync(p.path("folder"));
  const cases = [
    [["--diff"], "--diff needs --base"],
    [["--base", "nowhere"], 'No commit "nowhere"'],
    [["--json", "--format", "html"], "both want standard output"],
    [["-o", "state.json"], "one of checkpoint's own files"],
    [["-o", "evidence/t.log"], "one of checkpoint's own files"],
    [["-o", "folder"], "a folder has that name"],
  ];

  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await p.cli("report", ...args);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(p.has("state.json")).toBe(false);
});
