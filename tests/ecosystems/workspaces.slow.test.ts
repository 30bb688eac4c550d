import { expect, test } from "vitest";
import { init } from "../../src/init/init.ts";
import { project } from "../support/project.ts";

function member(folder, name, scripts, needs = []) {
  const dependencies = Object.fromEntries(needs.map((need) => [need, "*"]));
  return { [`${folder}/package.json`]: JSON.stringify({ name, scripts, dependencies }) };
}

test("among 30 packages, an edit makes only the tasks that rest on it due", async () => {
  const leaves = Array.from({ length: 29 }, (_, at) =>
    member(`packages/p${at}`, `p${at}`, { test: "x" }, ["@shop/core"]),
  );
  const root = { workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } };
  const p = project({
    files: Object.assign(
      { "package.json": JSON.stringify(root), "README.md": "" },
      member("packages/core", "@shop/core", { build: "x" }),
      ...leaves,
    ),
  });
  // It starts much faster than the real one, and what the scripts do is not the subject here.
  p.write(
    "../bin/npm",
    '#!/bin/sh\nmkdir -p dist coverage; [ "$2" = test ] || touch dist/a\n',
    0o755,
  );
  p.env.PATH = `${p.home}/bin:${p.env.PATH}`;
  const due = async () =>
    (await p.ok("status", "--json")).json.tasks
      .filter(({ status }) => status !== "passed")
      .map(({ name }) => name);
  const height = async () => (await p.ok("status")).stdout.split("\n").length;

  await p.ok("init", "--workspaces");
  await p.ok("run", "--jobs", "2", "--quiet");

  p.writeAll({ "packages/p7/a.js": "", "README.md": "Edited" });
  expect(await due()).toEqual(["p7:test"]);
  expect(await height()).toBeLessThan(10);

  p.write("tsconfig.base.json", "{}");
  for (let at = 0; at < 29; at++) p.write(`packages/p${at}/b.js`, "");
  expect(await due()).toHaveLength(30);
  expect(await height()).toBeLessThan(16);
});

test("inputs and needs follow the dependencies, through cycles and packages without a build", async () => {
  const both = { build: "x", test: "x" };
  const p = project({
    files: {
      "package.json": JSON.stringify({ devDependencies: { rules: "workspace:*" } }),
      "pnpm-workspace.yaml": "packages: [libs/*, apps/*, '!apps/old']",
      "libs/base.json": "",
      ...member("libs/a", "a", both, ["b"]),
      ...member("libs/b", "b", both, ["a"]),
      ...member("libs/plain", "plain", {}, ["a"]),
      ...member("libs/rules", "rules", {}),
      ...member("libs/web", "@libs/web", { test: "x" }),
      ...member("libs/web/fixture", "fixture", both),
      ...member("apps/web", "@apps/web", { test: "x" }, ["plain"]),
      ...member("apps/old", "old", both),
    },
  });

  const { added } = await init(p.root, p.env, { workspaces: true });

  expect(added.map(({ name, definition }) => `${name} < ${definition.needs ?? ""}`)).toEqual([
    "apps-web:test < a:build",
    "a:build < b:build",
    "a:test < b:build",
    "b:build < ",
    "b:test < a:build",
    "libs-web:test < ",
  ]);
  expect(added[0].definition).toMatchObject({
    argv: ["pnpm", "run", "test"],
    cwd: "apps/web",
    files: [
      "apps/web",
      "libs/rules",
      "libs/plain",
      "libs/a",
      "libs/b",
      "apps/old",
      "libs/base.json",
    ],
  });

  p.writeAll(member("libs/web", "@libs/web", { test: "x" }, ["b"]));
  const again = await init(p.root, p.env, { workspaces: true });
  expect([again.added, again.warnings]).toEqual([
    [],
    [
      expect.stringContaining("are not installed"),
      expect.stringContaining("libs-web:test depends on libs/b and libs/a"),
    ],
  ]);
});

test("without --workspaces, a script that calls the packages needs their build", async () => {
  const scripts = { build: "npm run build -ws", lint: "x", test: "npm test -ws" };
  const root = JSON.stringify({ workspaces: ["libs/*"], scripts });
  const p = project({ files: { "package.json": root, ...member("libs/a", "a", { build: "x" }) } });

  const { added, excluded } = await init(p.root, p.env, { dryRun: true });

  expect(added.map(({ definition }) => definition.needs)).toEqual([
    undefined,
    undefined,
    ["build"],
  ]);
  expect(excluded).toEqual(expect.arrayContaining(["libs/a/node_modules", "libs/a/dist"]));
});
