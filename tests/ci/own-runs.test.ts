import { expect, test } from "vitest";
import { IGNORED } from "../environment/support.ts";
import { project, sh } from "../support/project.ts";

const CI = ["ci", "--base", "main"];

function checkout(tasks, keys = {}) {
  return project({ git: true, files: { ".gitignore": IGNORED, source: "good" }, tasks, ...keys });
}

test("a pass that ci made here holds only while its environment does, in every worktree", async () => {
  const p = checkout({ t: sh("test ! -e .env") }, { shareWorktrees: true });
  await p.cli(...CI);
  p.git("worktree", "add", "-q", "../other");
  expect(await p.verdict("t")).toBe("passed");
  p.write(".env", "A=1");
  expect(await p.verdict("t")).toBe("pending environment-changed");
  expect(await p.at(p.path("../other")).verdict("t")).toBe("passed");
});

test("a pass of ci lifts the failure that the checkout held", async () => {
  const p = checkout({ t: sh('test "$MENDED"') });
  await p.cli("run");
  expect((await p.cli(...CI, { env: { MENDED: "1" } })).code).toBe(0);
  expect(await p.verdict("t")).toBe("passed");
});

test("what ci built from a reverted edit is built again, and afresh", async () => {
  const argv = sh("test -d dist || echo fresh; mkdir -p dist; cp source dist/");
  const rebuild = { incremental: ["**"], remove: ["dist"] };
  const p = checkout({ build: { argv, outputs: ["dist"], rebuild } });
  await p.ok("run");
  p.write("source", "bug");
  await p.cli(...CI);
  p.write("source", "good");
  await p.ok("run");
  expect([p.read("dist/source"), p.read("evidence/build.log")]).toEqual(["good", "fresh\n"]);
});

test("what a killed ci built is built again too", async () => {
  const mayDie = 'if [ -n "$DIES" ] && [ "$PPID" -gt 1 ]; then kill -KILL "$PPID"; fi';
  const argv = sh(`mkdir -p dist; cp source dist/; ${mayDie}`);
  const rebuild = { incremental: ["**"], remove: ["dist"] };
  const p = checkout({
    build: { argv, rebuild },
    t: { argv: ["cat", "dist/source"], needs: ["build"] },
  });
  await p.ok("run");
  p.write("source", "bug");
  await p.cli(...CI, { env: { DIES: "1", TMPDIR: p.home } });
  p.write("source", "good");
  await p.ok("run", "t", "--with-needs");
  expect(p.read("evidence/t.log")).toBe("good");
});
