import { expect, test } from "vitest";
import { loadProject } from "../../src/project/project.ts";
import { pruneToSize } from "../../src/store/prune.ts";
import { project, sh } from "../support/project.ts";

/** On the same files, another worktree has passed, and a clone's failure has been pulled. */
async function withPulledFailure(options = {}) {
  const tasks = { t: sh('test -z "$BROKEN"') };
  const p = project({ git: true, shareWorktrees: true, files: { a: "" }, tasks, ...options });
  p.git("worktree", "add", "-q", "../tree");
  p.git("clone", "-q", ".", "../clone");
  const [tree, clone] = ["tree", "clone"].map((name) => p.at(p.path("..", name)));
  await tree.ok("run");
  await clone.cli("run", { env: { BROKEN: "1" } });
  await p.ok("pull", "--from", clone.root);
  return { p, clone };
}

test("the size limit keeps a pulled failure that overrules another worktree's pass", async () => {
  const { p, clone } = await withPulledFailure();
  p.write("a", "edited");
  await p.ok("run");
  p.write("a", "");

  // Only this worktree's history is over the limit.
  const { layout } = loadProject(p.root, p.env);
  const { runId } = clone.record("t");
  p.write(`evidence/runs/t/${runId}.log`, "x".repeat(2 ** 20));
  pruneToSize(layout, 2 ** 19);

  expect((await p.status("t")).status).toBe("failed");
});

test("keepRuns keeps a pulled failure that overrules another worktree's pass", async () => {
  const { p, clone } = await withPulledFailure({ keepRuns: 1 });
  for (const copy of [p, clone]) copy.write("a", "edited");
  await clone.ok("run");

  await p.ok("pull", "--from", clone.root);

  p.write("a", "");
  expect((await p.status("t")).status).toBe("failed");
});
