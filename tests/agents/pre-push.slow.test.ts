import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacks, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { invoke, linkInto, withOnlyTheShell } from "./installed.ts";

const tasks = { unit: { argv: sh("grep -q good a.txt"), files: ["a.txt"] } };
const files = { "a.txt": "good\n" };
const containing = (text) => expect.stringContaining(text);
const HOOK = ".git/hooks/pre-push";

/** A repository with a bare remote, and `push(...)`, which resolves to how git ended. */
function withRemote(p) {
  p.git("init", "-q", "--bare", join(p.home, "remote.git"));
  p.git("remote", "add", "origin", join(p.home, "remote.git"));
  return (...refs) => start(["git", "push", "origin", ...refs], { cwd: p.root, env: p.env }).done;
}

test("the pre-push hook judges each pushed tip of the chosen branches, not the working tree", async () => {
  const p = project({ tasks, files, git: true });
  const push = withRemote(p);
  p.git("config", "core.hooksPath", join(p.home, "my hooks"));
  await p.ok("hook", "install", "git", "--branch", "!wip/**");
  expect(statSync(join(p.home, "my hooks/pre-push")).mode & 0o111).toBe(0o111);
  linkInto(join(p.home, "node_modules/.bin"));

  await p.ok("run");
  p.git("branch", "good");
  p.write("a.txt", "bad\n");
  p.commit();
  expect((await push("good")).code).toBe(0);

  p.write("a.txt", "good\n");
  const refused = await push("good:also-good", "main");
  expect(refused).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  expect(refused.stdout + refused.stderr).toContain("a.txt");

  const others = ["main:wip/half", "main:refs/checkpoint/evidence", "main:refs/tags/v0", ":good"];
  expect((await push(...others)).code).toBe(0);

  // Deleting the registry is no way past, but a branch that never had one is not ours to judge.
  p.remove("checks");
  p.commit();
  // As under an editor that starts git with --literal-pathspecs.
  p.env.GIT_LITERAL_PATHSPECS = "1";
  expect(await push("main")).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  const pages = `${p.git("commit-tree", "-m", "Pages", "HEAD^{tree}")}:refs/heads/pages`;
  expect(await push(pages)).toMatchObject({ code: 0, stderr: containing("never had a registry") });

  await p.ok("hook", "uninstall", "git");
  expect((await push("main")).code).toBe(0);
});

test("where checkpoint is missing, the pre-push hook stops a project's push and no other", async () => {
  const p = project({ tasks, files, git: true });
  const { json } = await p.ok("hook", "install", "git", "--json");
  const env = { PATH: withOnlyTheShell(p) };

  const inProject = await invoke(p, json.commands[0], p.root, env);
  expect(inProject).toMatchObject({ code: 1, stderr: containing("checkpoint is not installed") });
  expect((await invoke(p, json.commands[0], p.home, env)).code).toBe(0);
});

test("somebody else's pre-push hook is left alone, and the line that is printed works in it", async () => {
  const repository = project({ git: true, files: { "web app/a.txt": "good\n" } });
  const p = repository.at(repository.path("web app"));
  p.register({ tasks });
  repository.commit();
  const push = withRemote(repository);
  const theirs = "#!/bin/sh\necho theirs\n";
  repository.write(".git/hooks/pre-push", theirs, 0o755);

  const { code, lastLine } = await p.cli("hook", "install", "git");
  expect([code, repository.read(".git/hooks/pre-push")]).toEqual([1, theirs]);

  repository.write(".git/hooks/pre-push", `${theirs}${lastLine}\n`);
  linkInto(p.path("node_modules/.bin"));
  expect(await push("main")).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  await p.ok("hook", "install", "git");
  expect((await p.cli("hook", "uninstall", "git")).lastLine).toBe(lastLine);
  expect(repository.read(".git/hooks/pre-push")).toContain(theirs);
});

test("a hook in another language is wrapped, and still gets git's arguments and refs", async () => {
  const p = project({ tasks, files, git: true });
  const push = withRemote(p);
  linkInto(join(p.home, "node_modules/.bin"));
  const script = 'console.error(process.argv[2], require("fs").readFileSync(0, "utf8"))';
  p.write(HOOK, `#!/usr/bin/env node\n${script}\n`, 0o755);

  const { json } = await p.cli("hook", "install", "git", "--json");
  expect(json).toMatchObject({ action: "occupied", edit: "wrap" });
  renameSync(p.path(HOOK), p.path(`${HOOK}.local`));
  p.write(HOOK, `${json.commands.join("\n")}\n`, 0o755);

  expect((await push("main")).code).toBe(1);
  await p.ok("run");
  expect(await push("main")).toMatchObject({
    code: 0,
    stderr: containing("origin refs/heads/main"),
  });
});

test("a global hooks folder is written only with --global, and the other way out works too", async () => {
  const p = project({ tasks, files, git: true });
  const shared = join(p.home, "hooks");
  p.git("config", "--global", "core.hooksPath", shared);

  const declined = await p.cli("hook", "install", "git");
  expect([declined.code, existsSync(shared)]).toEqual([1, false]);
  expect((await p.ok("hook", "install", "git", "--global")).stdout).toContain(
    "all your repositories",
  );
  await p.ok("hook", "uninstall", "git");

  await invoke(p, declined.lastLine, p.root);
  await p.ok("hook", "install", "git");
  expect([p.has(HOOK), readdirSync(shared)]).toEqual([true, []]);

  p.git("config", "--unset", "core.hooksPath");
  p.git("config", "--global", "core.hooksPath", ".githooks");
  await p.ok("hook", "install", "git");
  expect(p.has(".githooks/pre-push")).toBe(true);
});

describe.skipIf(lacks("git", "lfs", "version"))("with Git LFS (skipped without it)", () => {
  function commitLargeFile(p) {
    p.git("lfs", "install", "--local", "--skip-repo");
    p.writeAll({ ".gitattributes": "*.bin filter=lfs -text\n", "model.bin": "large\n" });
    p.commit();
  }

  async function expectBothHooksToWork(p) {
    const push = withRemote(p);
    p.git("remote", "set-url", "origin", `file://${join(p.home, "remote.git")}`);
    linkInto(join(p.home, "node_modules/.bin"));
    const objects = join(p.home, "remote.git/lfs/objects");

    expect(await push("main")).toMatchObject({
      code: 1,
      stderr: containing("NOT VERIFIED: main."),
    });
    await p.ok("run");
    expect((await push("main")).code).toBe(0);
    const uploaded = readdirSync(objects, { recursive: true });
    expect(uploaded.filter((path) => /[0-9a-f]{64}$/.test(path))).toHaveLength(1);
  }

  test("the line that is advised for its hook verifies the push, and the object is uploaded", async () => {
    const p = project({ tasks, files, git: true });
    commitLargeFile(p);
    const [first, ...rest] = p.read(HOOK).split("\n");
    const advice = async () => (await p.cli("hook", "install", "git", "--json")).json;
    const [line] = (await advice()).commands;

    const draining = `sh -c 'checkpoint "$@"' checkpoint hook git pre-push || exit 1`;
    for (const wrong of [
      [first, draining, ...rest],
      [first, ...rest, line],
    ]) {
      p.write(HOOK, wrong.join("\n"));
      expect(await advice()).toMatchObject({ ok: false, edit: "replace", commands: [line] });
    }
    p.write(HOOK, [first, line, ...rest].join("\n"));
    expect((await advice()).action).toBe("unchanged");
    await expectBothHooksToWork(p);
  });

  test("our own hook uploads the objects of a project that takes up LFS later", async () => {
    const p = project({ tasks, files, git: true });
    await p.ok("hook", "install", "git");
    commitLargeFile(p);
    await expectBothHooksToWork(p);
  });
});
