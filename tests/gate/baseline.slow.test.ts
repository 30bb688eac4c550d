import { expect, test } from "vitest";
import { fewerTests } from "../../src/gate/base-tests.ts";
import { blameBetween } from "../../src/gate/baseline/blame.ts";
import { orderOf, plantRun } from "../store/rig.ts";
import { project, sh } from "../support/project.ts";
import { findings } from "./outcome.ts";

/** A test for each line of the files in `test`. */
const SUITE = sh(`cat test/* | awk '{ print "ok " NR " - " $0 } END { print "1.." NR }'`);

/** Main has a run of its first commit, made before it was committed, and has then moved on. */
async function movedOn(...commits) {
  const shop = project({
    tasks: { test: { argv: SUITE, expect: { tap: true } } },
    files: { "README.md": "Shop\n", "src/a.js": "" },
    git: true,
  });
  shop.writeAll({ "test/cart.js": "adds\nempties\n", "test/tax.js": "rounds\nexempts\n" });
  await shop.ok("run");
  shop.commit();
  shop.checked = shop.git("rev-parse", "HEAD");
  for (const files of commits) {
    shop.writeAll(files);
    shop.commit();
  }
  shop.git("switch", "-qc", "work");
  shop.gate = async (files, ...flags) => {
    shop.writeAll(files);
    await shop.ok("run");
    return shop.cli("verify", "--base", "main", "--strict", "--json", ...flags);
  };
  return shop;
}

test("a base that moved by a line of prose is compared by its ancestor's run, which is named", async () => {
  const shop = await movedOn({ "README.md": "A shop\n" }, {}, { "docs/new.md": "" });

  const result = await shop.gate({ "test/cart.js": "adds\n" });

  expect(findings(result)).toContain("blocks fewer-tests:test");
  expect(result.json.base.baselines).toMatchObject([
    { commit: shop.checked, commitsBehind: 3, exact: true },
  ]);
  expect((await shop.cli("verify", "--base", "main")).stdout).toContain(
    `test: its baseline is a run of ${shop.checked.slice(0, 7)}, 3 commits before the merge base`,
  );
});

test("the branch is not blamed for tests that the base removed in between", async () => {
  const shop = await movedOn({ "test/tax.js": "rounds\n" });

  const result = await shop.gate({ "src/a.js": "edited" });
  expect([result.code, ...findings(result)]).toEqual([0]);
  expect(result.json.base.testCounts).toEqual([{ task: "test", base: null, now: 3 }]);

  expect(findings(await shop.gate({}, "--require-baseline"))).toEqual(["blocks no-baseline:test"]);
});

test("a base that changed only sources leaves the branch answerable for the tests that it edits", async () => {
  const shop = await movedOn({ "src/a.js": "main" });

  expect(findings(await shop.gate({ "test/cart.js": "adds\n" }))).toContain(
    "blocks fewer-tests:test",
  );
});

test("a run of the branch is no baseline, though it differs in the same file as an ancestor", async () => {
  const shop = await movedOn({ "test/cart.js": "adds\nempties\nmerges\n" });
  shop.remove("evidence");
  shop.remove("state.json");

  const result = await shop.gate({ "test/cart.js": "adds\n" }, "--require-baseline");

  expect(result.json.base.baselines).toEqual([]);
  expect(findings(result)).toEqual(["blocks no-baseline:test"]);
});

test("each platform is held to the fullest run of the base there", async () => {
  const platforms = [process.platform, "aix"];
  const tasks = { test: { argv: SUITE, expect: { tap: true }, platforms } };
  const shop = project({ tasks, files: { "test/cart.js": "adds\n" }, git: true });
  const runWithOthers = async (totalsOnAix) => {
    await shop.ok("run");
    const pass = shop.record("test");
    for (const [at, total] of totalsOnAix.entries()) {
      const tests = { ...pass.tests, total, passed: total };
      const run = { platform: "aix-ppc64", tests, testList: undefined, imported: true };
      plantRun(shop, pass, { ...run, order: orderOf(pass) + at + 1 });
    }
  };
  await runWithOthers([3, 2]);
  shop.write("source", "");
  await runWithOthers([2]);

  expect((await shop.cli("verify", "--base", "main", "--json")).json.base.testCounts).toMatchObject(
    [
      { base: 1, now: 1 },
      { base: 3, now: 2 },
    ],
  );
});

test("a check that has stopped counting its tests has fewer", () => {
  const baseline = { isCountComparable: true, run: { tests: { total: 1, skipped: 0 } } };
  const found = fewerTests({ task: { name: "t", platforms: [] }, run: { tests: null }, baseline });
  expect(found).toMatchObject([{ code: "fewer-tests", effect: "blocks" }]);
});

test("pruning keeps the baseline, and no other old run", async () => {
  const shop = await movedOn({ "README.md": "A shop\n" });
  shop.editRegistry((registry) => Object.assign(registry, { keepRuns: 1 }));
  for (const edit of ["one", "two"]) {
    shop.write("src/a.js", edit);
    await shop.ok("run");
  }

  expect(findings(await shop.gate({ "test/cart.js": "adds\n" }))).toContain(
    "blocks fewer-tests:test",
  );
  expect((await shop.ok("history", "--json")).json.entries).toHaveLength(2);
});

test("a new worktree finds the baseline among the shared runs", async () => {
  const shop = project({
    tasks: { test: { argv: SUITE, expect: { tap: true } } },
    shareWorktrees: true,
    files: { "test/cart.js": "adds\nempties\n" },
    git: true,
  });
  await shop.ok("run");
  shop.git("worktree", "add", "-qb", "work", "../work");
  const work = shop.at(shop.path("../work"));
  work.write("test/cart.js", "adds\n");
  await work.ok("run");

  expect(findings(await work.cli("verify", "--base", "main", "--json"))).toContain(
    "blocks fewer-tests:test",
  );
});

test("--require-baseline needs a base, and a check that counts tests", async () => {
  const shop = project({ tasks: { lint: ["true"] }, files: { a: "" }, git: true });
  await shop.ok("run");

  expect((await shop.cli("verify", "--require-baseline")).code).toBe(2);
  const result = await shop.cli("verify", "--base", "main", "--require-baseline", "--json");
  expect([result.code, ...findings(result)]).toEqual([1, "blocks no-baseline"]);
});

test.each([
  ["the base's diff names it", "cart > empties", "test/cart.js", false],
  ["the branch's diff names it, in a file that both changed", "cart > adds", "test/cart.js", true],
  ["only the base changed its file", "rounds", "test/tax.js", false],
  ["only the branch changed its file", "ships", "test/post.js", true],
  ["neither did", "logs in", "test/user.js", false],
])("where %s, %s is the branch's doing or not", (_case, name, file, expected) => {
  const blame = blameBetween(
    { paths: ["test/cart.js", "test/tax.js"], lines: '-it("empties")' },
    { paths: ["test/cart.js", "test/post.js"], lines: '+it.skip("adds")' },
  );

  expect(blame.isBranchsDoing({ name, file })).toBe(expected);
});
