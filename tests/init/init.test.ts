import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { lacks, REPOSITORY } from "../support/cli.ts";
import { project } from "../support/project.ts";

const REGISTRY = "checks/registry.json";
const manifest = (fields) => JSON.stringify(fields, null, "\t");

test("init && run ends verified, with the build's generated out of the way", async () => {
  const scripts = { build: "mkdir -p build && echo $$ > build/a", test: "node --test" };
  const p = project({
    files: {
      "package.json": manifest({ scripts }),
      "a.test.js": 'require("node:test")("a", () => {})',
    },
  });
  p.git("init", "-q");

  const dry = await p.ok("init", "--dry-run");
  expect([dry.lastLine, p.has("checks")]).toEqual([
    "DRY RUN: 2 checks to add. Nothing was written or run.",
    false,
  ]);
  expect((await p.ok("init", "--json")).json).toMatchObject({ executed: false, created: true });
  expect(readdirSync(p.root).sort()).toEqual([
    ".git",
    ".gitignore",
    "a.test.js",
    "checks",
    "package.json",
  ]);
  expect(p.read(REGISTRY)).toMatch(/^\{\n\t"shareWorktrees": true,\n\t"tasks"/);

  await p.ok("run");
  expect((await p.ok("verify", "--json")).json.tasks[1].run.tests.passed).toBe(1);
  expect(p.git("status", "--porcelain")).not.toMatch(/state|evidence/);
});

const C_PROGRAM = "int main(void) { return 0; }\n";

test.for([
  [
    ["pytest", "--version"],
    "a.py",
    { "a.py": "", "conftest.py": "", "tests/test_a.py": "import a\ndef test_a(): pass\n" },
  ],
  [["cc", "--version"], "a.c", { "a.c": C_PROGRAM, Makefile: "test: a\n\t./a\na: a.o\n" }],
])(
  "init && run ends verified with %j, and an edit voids the pass",
  async ([probe, source, files], { skip }) => {
    const p = project({ files });
    // Version managers find their programs through the home folder.
    p.env.HOME = process.env.HOME;
    skip(lacks(...probe) || lacks("make", "--version"));

    await p.ok("init");
    await p.ok("run");
    p.write(source, "changed");

    const { status, reasons } = await p.status("test");
    expect([status, reasons]).toMatchObject(["pending", [{ modified: [source], added: [] }]]);
  },
);

test("what tsc writes beside its sources is left out, and other JavaScript is not", async () => {
  const p = project({
    files: {
      "package.json": manifest({ scripts: { build: "tsc", test: "node src/a.js" } }),
      "tsconfig.json":
        '{ "include": ["src"], "compilerOptions": { "declaration": true, "types": [], "lib": ["es5"] } }',
      "src/a.ts": "export const a = 1;",
      "config.ts": "",
    },
  });
  p.env.PATH += `${delimiter}${join(REPOSITORY, "node_modules", ".bin")}`;
  await p.ok("init");
  await p.ok("run");

  p.writeAll({ "src/by-hand.js": "", "config.js": "" });

  const { reasons } = await p.status("test");
  expect(reasons[0].added).toEqual(["config.js", "src/by-hand.js"]);
});

test("a make target that is not phony cannot pass by being up to date", async ({ skip }) => {
  skip(lacks("make", "--version"));
  const p = project({ files: { Makefile: "test:\n\texit 1\n" } });
  await p.ok("init");
  p.write("test/new.sh", "");

  const { json } = await p.cli("run", "--json");

  expect(json.tasks[0]).toMatchObject({ status: "failed", reasons: [{ code: "output-mismatch" }] });
});

test("run again, init adds only what is new and leaves the user's choices", async () => {
  const scripts = { test: "a", lint: "b", typecheck: "c" };
  const p = project({ files: { "package.json": manifest({ scripts }) } });
  await p.ok("init");
  await p.ok("disable", "lint", "--guide");
  p.editRegistry(({ tasks }) => {
    tasks.unit = { argv: ["npm", "test"], enabled: false };
    tasks.typecheck = ["tsc"];
    delete tasks.test;
    delete tasks.lint;
  });
  const [guide, rules] = [p.read("checks/lint.md"), p.read(".gitignore")];

  const { json } = await p.ok("init", "--json");

  expect(json).toMatchObject({
    added: [{ name: "lint", guide: { created: false } }],
    existing: ["unit"],
    skipped: [{ name: "typecheck" }],
  });
  expect([p.read("checks/lint.md"), p.read(".gitignore")]).toEqual([guide, rules]);
  expect(JSON.parse(p.read(REGISTRY)).tasks.unit).toEqual({
    argv: ["npm", "test"],
    enabled: false,
  });

  const registry = p.read(REGISTRY);
  expect((await p.ok("init")).lastLine).toContain("UP TO DATE");
  expect(p.read(REGISTRY)).toBe(registry);
});

test.each(["state.json", "evidence/notes/photo.txt"])(
  "records move aside for the project's own %s",
  async (path) => {
    const schema = "node_modules/checkpoint-runner/schema/registry.schema.json";
    const p = project({ files: { [path]: "{}", [schema]: "{}", ".gitignore": "a\r\nb" } });

    const { lastLine } = await p.ok("init");

    expect(lastLine).toContain("Next: checkpoint add test -- <command>");
    expect(JSON.parse(p.read(REGISTRY))).toEqual({
      $schema: `../${schema}`,
      state: ".checkpoint/state.json",
      evidence: ".checkpoint/evidence",
      shareWorktrees: true,
      tasks: {},
    });
    expect(p.read(".gitignore")).toMatch(/^a\r\nb\r\n\r\n#.*\r\n(\/\.checkpoint\/.*\r\n)+$/);
    expect(p.read(path)).toBe("{}");
  },
);

test("init in a subfolder without checks points to the top, and writes nothing", async () => {
  const files = { "package.json": manifest({ scripts: { test: "x" } }), "test/a.js": "" };
  const p = project({ files, git: true });

  const { code, stderr } = await p.cli("-C", "test", "init");

  expect([code, p.has("test/checks"), p.has("checks")]).toEqual([2, false, false]);
  expect(stderr).toContain(`Run: checkpoint -C ${p.root} init`);
});

test("init says so while the dependencies are not installed", async () => {
  const fields = {
    scripts: { lint: "some-linter", test: "node --test" },
    devDependencies: { "some-linter": "1" },
  };
  const p = project({ files: { "package.json": manifest(fields), "yarn.lock": "" } });
  const warnings = async () => (await p.ok("init", "--dry-run", "--json")).json.warnings;

  expect(await warnings()).toEqual([expect.stringContaining("First run: yarn install")]);
  p.write("node_modules/some-linter/package.json", "{}");
  expect(await warnings()).toEqual([]);
});
