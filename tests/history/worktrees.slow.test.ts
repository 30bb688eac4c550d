import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IGNORED } from "../environment/support.ts";
import { FAILING, FICKLE, latestRun, team } from "../sharing/team.ts";
import { project, sh } from "../support/project.ts";

const STORE = ".git/checkpoint/%2F";

function repository(registry) {
  const options = { shareWorktrees: true, tasks: { t: FICKLE }, files: { "a.txt": "a\n" } };
  return project({ ...options, ...registry, git: true });
}

function worktree(main, name) {
  const made = main.at(join(main.home, name));
  main.git("worktree", "add", "-q", "-b", name, made.root);
  return made;
}

test("passes and the note outlive their worktree, and git clean", async () => {
  const main = repository();
  const feature = worktree(main, "feature");
  feature.write("a.txt", "b\n");
  feature.commit();
  await feature.ok("run");
  await feature.ok("note", "Ready to merge");
  const { runId, log } = latestRun(feature, "evidence/runs/t");
  const inode = (path) => statSync(path).ino;
  expect(inode(main.path(STORE, `runs/t/${runId}.log`))).toBe(inode(feature.path(log)));

  main.git("merge", "-q", "feature");
  main.git("worktree", "remove", feature.root);

  expect((await main.ok("verify")).stdout).toContain(`ran in ${feature.root}`);
  expect((await main.status("t")).worktree).toBe(feature.root);
  expect((await main.cli("log")).stdout).toBe("result \n");
  expect((await main.ok("report")).stdout).not.toMatch(/altered|missing/);
  expect(main.has("evidence")).toBe(false);

  main.git("checkout", "-q", "feature");
  expect((await main.ok("note")).stdout).toContain("Ready to merge");
  await main.cli("run", "t", FAILING);
  main.git("clean", "-fdxq");
  expect(await main.verdict("t")).toBe("failed exit-code");
});

test("a failure in one worktree ends a pass in another, and is pushed with it", async () => {
  const { author, clone } = team({ shareWorktrees: true, tasks: { t: FICKLE } });
  const other = worktree(author, "other");
  await author.ok("run");
  await other.cli("run", "t", FAILING);
  expect(await author.verdict("t")).toBe("failed exit-code");

  await author.ok("push");
  const fresh = clone("fresh");
  await fresh.ok("pull");
  expect(await fresh.verdict("t")).toBe("failed exit-code");
  expect((await other.ok("pull", "--json")).json.imported).toEqual([]);

  await author.ok("run");
  expect(await other.verdict("t")).toBe("passed");
});

test("a pass from another worktree has built nothing here", async () => {
  const main = repository({
    tasks: {
      build: { argv: sh("cp a.txt built.out"), outputs: ["built.out"] },
      test: { argv: sh("cat built.out"), needs: ["build"] },
    },
  });
  await main.ok("run", "build");
  const other = worktree(main, "other");

  expect(await other.verdict("build")).toBe("passed");
  expect((await other.cli("run", "test")).stdout).toContain("NOT_READY");
  await other.ok("run");
  expect(other.has("built.out")).toBe(true);
});

test("pruning bounds the store, and brings back no pass that a worktree still has", async () => {
  const main = repository({ keepRuns: 1 });
  const other = worktree(main, "other");
  await main.ok("run");
  await other.cli("run", "t", FAILING);
  for (const text of ["b", "c", "d"]) {
    other.write("a.txt", text);
    await other.ok("run");
  }

  const records = readdirSync(main.path(STORE, "runs/t")).filter((name) => name.endsWith(".json"));
  expect(records).toHaveLength(2);
  expect(await main.verdict("t")).toBe("failed exit-code log-missing record-altered");
  await main.ok("run");
  expect(await main.verdict("t")).toBe("passed");
});

test("eight worktrees run at once, and the one failure stands in all of them", async () => {
  const main = repository();
  const all = [..."12345678"].map((name) => worktree(main, `w${name}`));
  // None ends before all have started, so that no run has seen another.
  const barrier = `touch "$HOME/at-$$"; until [ $(ls "$HOME" | grep -c ^at-) = 8 ]; do sleep 0.1; done`;
  for (const place of [main, ...all]) {
    place.editRegistry(({ tasks }) => Object.assign(tasks, { t: sh(`${barrier}; exit $RESULT`) }));
  }

  await Promise.all(all.map((w, at) => w.cli("run", { env: { RESULT: at === 3 ? "1" : "0" } })));

  expect((await main.ok("history", "--json")).json.entries).toHaveLength(8);
  for (const place of [main, all[0]]) {
    expect(await place.status("t")).toMatchObject({ status: "failed", worktree: all[3].root });
  }
});

test("without the key nothing is shared, and with it earlier runs follow", async () => {
  const main = repository({ shareWorktrees: undefined });
  await main.ok("run");
  const other = worktree(main, "other");
  expect(main.has(".git/checkpoint")).toBe(false);
  expect(await other.verdict("t")).toBe("pending never-run");

  for (const place of [main, other]) place.editRegistry((json) => (json.shareWorktrees = true));
  main.write("a.txt", "b\n");
  await main.ok("run");
  expect(await other.verdict("t")).toBe("passed");
});

test("a run that cannot be shared says so, and still counts here", async () => {
  const main = repository();
  main.write(".git/checkpoint", "not a folder");
  expect((await main.ok("run")).stdout).not.toContain("worktrees");
  worktree(main, "other");

  const { code, stdout, stderr } = await main.cli("run", "t");

  expect(code).toBe(0);
  expect(stdout + stderr).toContain("Other worktrees will not see this run of t");
  expect(stdout + stderr).toContain(`cannot write to ${main.path(".git/checkpoint")}:`);
});

test("a failure that passed only in another environment still stands once it is pruned", async () => {
  const main = repository({ keepRuns: 1, files: { ".gitignore": IGNORED, "a.txt": "a\n" } });
  const other = worktree(main, "other");
  await main.ok("run");
  await other.cli("run", "t", FAILING);
  other.write(".env", "A=1");
  for (const text of ["a\n", "b", "c"]) {
    other.write("a.txt", text);
    await other.ok("run", "t");
  }

  expect((await main.status("t")).status).toBe("failed");
  await main.ok("run");
  expect(await main.verdict("t")).toBe("passed");
});
