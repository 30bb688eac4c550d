import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacks, PROGRAM_FILE, start } from "../../support/cli.ts";
import { sh } from "../../support/project.ts";
import { cleanProject, LIST } from "./support.ts";

describe.each([true, false])("in git: %s", (git) => {
  test("the copy holds the inputs and the settings files, and the pass holds for the project", async () => {
    const p = cleanProject({
      git,
      files: {
        "src/a": "1",
        "other/b": "2",
        ".gitignore": "/state.json*\n/evidence/\n.env\n*.o\ncache/\n",
      },
      tasks: {
        t: { argv: sh(`${LIST}; mkdir src/cache; touch src/cache/x src/new.o`), files: ["src"] },
      },
    });
    p.writeAll({ ".env": "A=1", "src/old.o": "" });
    await p.ok("run", "--clean");
    expect(p.read("evidence/t.log")).toBe("./.env\n./src/a\n");
    expect(p.record("t")).toMatchObject({ status: "passed", clean: true });
    expect(await p.verdict("t")).toBe("passed");
    expect([p.has("src/new.o"), p.scratchFolders()]).toEqual([false, []]);
  });
});

test("each task sees its own inputs and what its prerequisites built, at one path", async () => {
  const step = (name, needs, script = "") => ({
    argv: sh(`${LIST}; ${script} mkdir -p dist; pwd > dist/${name}`),
    files: [`${name}.in`],
    needs,
  });
  const p = cleanProject({
    git: true,
    files: {
      "a.in": "",
      "b.in": "",
      "c.in": "",
      "d.in": "",
      ".gitignore": "/state.json*\n/evidence/\ndist\n",
    },
    tasks: {
      a: step("a"),
      b: step("b"),
      c: step("c", ["a", "b"], 'test "$(cat dist/a)" = "$PWD" || exit 1;'),
      d: step("d", ["a"]),
    },
  });
  await p.ok("run", "--clean", "--jobs", "2");
  const seen = (task) => p.read(`evidence/${task}.log`).replaceAll("./", "").trim().split("\n");
  expect(["a", "b", "c", "d"].map(seen)).toEqual([
    ["a.in"],
    ["b.in"],
    ["a.in", "b.in", "c.in", "dist/a", "dist/b"],
    ["a.in", "d.in", "dist/a"],
  ]);
  expect(p.has("dist")).toBe(false);
  // Nothing was built for the working tree.
  expect((await p.cli("run", "c")).stdout).toContain("must run again to build in this checkout");
});

test("a leftover build is not copied, even where a task names it", async () => {
  const p = cleanProject({
    git: true,
    files: { src: "new", ".gitignore": "/state.json*\n/evidence/\ndist\n" },
    tasks: {
      build: { argv: sh("mkdir -p dist; cp src dist/main"), files: ["src"], outputs: ["dist"] },
      t: { argv: sh("cat dist/gone"), files: ["dist"], needs: ["build"] },
    },
  });
  p.write("dist/gone", "left over");
  await p.ok("run");
  const { code, json } = await p.cli("run", "t", "--clean", "--json");
  expect([code, json.tasks.map(({ status }) => status)]).toEqual([1, ["passed", "failed"]]);
  expect(readdirSync(p.path("dist"))).toEqual(["gone", "main"]);
});

test("a task that spoils its inputs does not spoil them for the next", async () => {
  const p = cleanProject({
    files: { a: "good" },
    tasks: {
      base: ["true"],
      bad: { argv: sh("echo bad > a"), needs: ["base"] },
      good: { argv: ["grep", "good", "a"], needs: ["base"] },
    },
  });
  await p.cli("run", "--clean");
  expect(await p.verdicts()).toMatchObject({ base: "passed", good: "passed" });
  expect([p.record("bad").status, p.read("a")]).toEqual(["pending", "good"]);
});

test("edits made meanwhile spoil nothing, and all tasks check the files as they were", async () => {
  const p = cleanProject({ files: { a: "good" }, tasks: {} });
  p.env.EDIT = Buffer.from(p.path("a")).toString("base64");
  const edit = 'echo bad > "$(echo "$EDIT" | base64 -d)"';
  p.register({ tasks: { first: sh(`${edit}; grep good a`), second: ["grep", "good", "a"] } });
  expect((await p.cli("run", "--clean")).code).toBe(1);
  expect(await p.verdicts()).toEqual({
    first: "pending inputs-changed",
    second: "pending inputs-changed",
  });
  p.write("a", "good");
  await p.ok("verify");
});

test("links, modes, odd names and absolute paths lead to the copy", async () => {
  const p = cleanProject({ files: { "src/a": "1", "src/e\u0301 x": "2", secret: "3" }, tasks: {} });
  p.write("src/run.sh", "#!/bin/sh\n", 0o755);
  p.write("../outside", "4");
  symlinkSync(p.path("src/a"), p.path("src/absolute"));
  symlinkSync("../../outside", p.path("src/out"));
  const script =
    'src/run.sh && cat src/out "src/e\u0301 x" && test ! -e "$1" && test ! -e "$DIR/secret" && test "$(realpath src/absolute)" = "$PWD/src/a"';
  p.register({ tasks: { t: { argv: [...sh(script), "sh", p.path("secret")], files: ["src"] } } });
  await p.ok("run", "--clean", { env: { DIR: p.root } });
  expect(await p.verdict("t")).toBe("passed");
});

test("a program of the project's that is no input is not replaced by the system's", async () => {
  const p = cleanProject({ files: { a: "" }, tasks: { t: { argv: ["true"], files: ["a"] } } });
  p.write("bin/true", "#!/bin/sh\nexit 1\n", 0o755);
  const { code, stdout } = await p.cli("run", "--clean", {
    env: { PATH: `${p.path("bin")}:${p.env.PATH}` },
  });
  expect([code, stdout]).toEqual([
    1,
    expect.stringContaining("true is bin/true here, which is no input"),
  ]);
});

test("paths in the output and in reports are the user's, and secrets are masked", async () => {
  const report =
    '<testsuite><testcase name="x"><failure message="at $PWD/a:1"/></testcase></testsuite>';
  const p = cleanProject({
    files: { a: "" },
    secrets: ["TOKEN"],
    tasks: {
      t: {
        argv: sh(
          `printf /; sleep 0.05; echo "\${PWD#/}/a $TOKEN"; cat > r.xml <<END\n${report}\nEND`,
        ),
        expect: { junit: "r.xml" },
      },
    },
  });
  const { stdout } = await p.cli("run", "--clean", { env: { TOKEN: "made-up-token" } });
  expect(stdout).toContain(`${p.path("a")} `);
  expect(stdout + p.read("evidence/t.log")).not.toMatch(/made-up-token|checkpoint-clean/);
  expect(p.record("t").failures).toMatchObject([{ name: "x", message: `at ${p.path("a")}:1` }]);
  expect(p.has("r.xml")).toBe(false);
});

test("git gives the version and the copied files, and cannot change the repository", async () => {
  const script =
    "git describe --tags --dirty; git diff-index --quiet HEAD && git ls-files; git tag stray; git rm -q --cached src/a";
  const p = cleanProject({ git: true, files: { "app/src/a": "", "app/b": "", c: "" } });
  p.git("tag", "v1.2.3");
  const app = p.at(p.path("app"));
  app.register({ tasks: { t: { argv: sh(script), files: ["src"] } } });
  const before = [p.git("for-each-ref"), p.git("ls-files", "--stage")];
  await app.ok("run", "--clean");
  expect(app.read("evidence/t.log")).toBe("v1.2.3\nsrc/a\n");
  expect([p.git("for-each-ref"), p.git("ls-files", "--stage")]).toEqual(before);
});

test("--keep leaves the copy, and later runs leave it too", async () => {
  const p = cleanProject({
    files: { a: "" },
    tasks: { t: { argv: sh("touch out; exit 3"), outputs: ["out"] } },
  });
  const { code, stdout } = await p.cli("run", "--clean", "--keep");
  const kept = /kept in (.*)/.exec(stdout)[1];
  await p.cli("run", "--clean");
  expect([code, readdirSync(kept), p.scratchFolders().length]).toEqual([3, ["a", "out"], 1]);
});

test("the copy goes after Ctrl-C, and at the next run after SIGKILL", async () => {
  const p = cleanProject({
    git: true,
    tasks: { slow: sh("echo up$((1+1)); exec sleep 30"), quick: ["true"] },
  });
  for (const [signal, left] of [
    ["SIGINT", 0],
    ["SIGKILL", 2],
  ]) {
    const running = p.start("run", "slow", "--rev", "HEAD");
    await running.printed("up2");
    running.kill(signal);
    await running.done;
    expect(p.scratchFolders()).toHaveLength(left);
  }
  await p.ok("run", "quick");
  expect(p.scratchFolders()).toEqual([]);
});

test("a read-only folder that a check leaves is removed too", async () => {
  const p = cleanProject({
    files: { a: "" },
    tasks: { t: { argv: sh("mkdir -p ro/x; chmod 500 ro"), files: ["a"] } },
  });
  await p.ok("run", "--clean");
  expect(p.scratchFolders()).toEqual([]);
});

test("a temporary folder inside the project is refused", async () => {
  const p = cleanProject({ files: { a: "" }, tasks: { t: ["true"] } });
  mkdirSync(p.path("tmp"));
  const { code, stderr } = await p.cli("run", "--clean", { env: { TMPDIR: p.path("tmp") } });
  expect([code, stderr]).toEqual([2, expect.stringContaining("Set TMPDIR")]);
  expect(existsSync(join(p.root, "state.json"))).toBe(false);
});

test("a copy that cannot be written is an error, and records nothing", async () => {
  const p = cleanProject({ files: { large: "x".repeat(200_000) }, tasks: { t: ["true"] } });
  const limited = sh(`ulimit -f 100; exec "${PROGRAM_FILE}" run --clean`);
  const { code, stderr } = await start(limited, { cwd: p.root, env: p.env }).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining("Cannot make a clean copy")]);
  expect([await p.verdict("t"), p.scratchFolders()]).toEqual(["pending never-run", []]);
});

test.skipIf(lacks("which", "ssh-keygen"))("a clean pass is signed", async () => {
  const p = cleanProject({ git: true, tasks: { t: ["true"] }, files: { a: "" } });
  const key = join(p.home, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  p.write("../signers", `ci ${p.read("../key.pub")}`);
  await p.ok("run", "--rev", "HEAD", "--sign", key);
  await p.ok("verify", "--clean", "--signers", "../signers");
});
