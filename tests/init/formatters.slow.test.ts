import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { init } from "../../src/init/init.ts";
import { REPOSITORY } from "../support/cli.ts";
import { project } from "../support/project.ts";

const BIOME = join(REPOSITORY, "node_modules/.bin/biome");

test.each([
  {},
  { formatter: { indentStyle: "space", lineWidth: 120 }, json: { formatter: { enabled: true } } },
  {
    formatter: { lineWidth: 100 },
    overrides: [{ includes: ["*.js"], linter: { enabled: false } }],
  },
])("Biome with %j still finds nothing after init and run", async (settings) => {
  const p = project({
    files: { "biome.json": JSON.stringify(settings), Makefile: "test:\n\ttrue\n" },
  });
  const biome = (...args) =>
    spawnSync(BIOME, ["format", ...args, "."], { cwd: p.root, encoding: "utf8" });
  biome("--write");

  expect((await p.ok("init", "--json")).json.edited).toEqual(["biome.json"]);
  await p.ok("run");

  expect(biome()).toMatchObject({ status: 0 });
  expect((await init(p.root, p.env)).edited).toEqual([]);
});

test.each([
  ["prettier --check .", true],
  ["prettier --check '**/*.{js,md}'", true],
  ["prettier --check src", false],
])("`%s` is told to leave our files alone: %s", async (lint, isTold) => {
  const p = project({
    files: { "package.json": JSON.stringify({ scripts: { lint } }), ".prettierignore": "dist" },
  });
  await init(p.root, p.env);
  expect(p.read(".prettierignore").includes("\n/checks/registry.json\n")).toBe(isTold);
  expect(p.read(".prettierignore")).toMatch(/^dist\b/);
});

test.each([
  ["dprint check", "dprint.json", '{\n  "excludes": ["dist"]\n}\n', '"dist",'],
  ["deno fmt --check", "deno.jsonc", '{\n  // kept\n  "tasks": {}\n}\n', "// kept"],
  ["markdownlint .", ".markdownlintignore", "dist", "dist\n"],
])("`%s` is told so in %s, once", async (lint, path, text, kept) => {
  const p = project({
    files: { "package.json": JSON.stringify({ scripts: { lint } }), [path]: text },
  });
  expect((await init(p.root, p.env)).edited).toEqual([path]);
  expect(p.read(path)).toContain(kept);
  expect(p.read(path)).toContain("checks/*.md");
  expect((await init(p.root, p.env)).edited).toEqual([]);
});

test.each([-1, 1e10])("an indentWidth of %d does not stop init", async (indentWidth) => {
  const settings = { formatter: { indentStyle: "space", indentWidth } };
  const p = project({ files: { "biome.json": JSON.stringify(settings) } });
  expect((await init(p.root, p.env)).edited).toEqual(["biome.json"]);
});

test("the registry is laid out to Prettier's width", async () => {
  const scripts = {
    "lint:a-name-that-is-long-enough": "prettier --check --ignore-path .gitignore .",
  };
  const p = project({
    files: { "package.json": JSON.stringify({ scripts }), ".prettierrc": "printWidth: 120" },
  });
  await init(p.root, p.env);
  expect(p.read("checks/registry.json")).toMatch(/"lint:a-name.*"timeout": "10m" \}\n/);
});

test.each(["lint.md", ".gitignore", "registry.json"])(
  "an init that is killed after writing %s finishes when run again",
  async (file) => {
    const p = project({
      files: { "package.json": JSON.stringify({ scripts: { test: "a", lint: "b" } }) },
    });
    p.write(
      "../die.cjs",
      `const fs = require("fs"), { rename } = fs;
       fs.rename = (from, to, done) => rename(from, to, (error) => {
         if (to.endsWith(${JSON.stringify(file)})) process.kill(process.pid, "SIGKILL");
         done(error);
       });`,
    );
    const dying = p.at(p.root);
    dying.env.NODE_OPTIONS = `--require ${join(p.home, "die.cjs")}`;
    expect((await dying.cli("init")).signal).toBe("SIGKILL");

    await p.ok("init");

    expect(["checks/test.md", "checks/lint.md"].map((path) => p.has(path))).toEqual([true, true]);
    expect(p.read(".gitignore").match(/^\/evidence\/$/gm)).toHaveLength(1);
    expect(Object.keys(JSON.parse(p.read("checks/registry.json")).tasks)).toEqual(["lint", "test"]);
  },
);
