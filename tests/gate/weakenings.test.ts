import { expect, test } from "vitest";
import { snapshotOnDisk, weakenedSince } from "../../src/gate/weakening/since-snapshot.ts";
import { snapshotSchema } from "../../src/gate/weakening/snapshot.ts";
import { loadProject } from "../../src/project/project.ts";
import { project } from "../support/project.ts";

const FILES = {
  ".gitignore": "/dist\n.env*\n",
  ".env.test": "",
  "dist/app.js": "",
  "docs/guide.md": "",
  "pom.xml": "<project/>",
  "src/a.js": "",
  "src/a.test.js": "",
  "src/deep/b.js": "",
};

/** The messages for a change from one registry to another. */
async function compare(before, after, { start = {}, files = {} } = {}) {
  const shop = project({ ...before, files: { ...FILES, ...start } });
  const stored = snapshotSchema.parse(JSON.parse(JSON.stringify(await snapshotOnDisk(shop.root))));
  shop.register(after);
  shop.writeAll(files);
  const found = await weakenedSince(loadProject(shop.root, shop.env), stored);
  return found.map(({ task, message }) => `${task}: ${message}`);
}

const only = (keys = {}, top = {}) => ({ tasks: { test: { argv: ["check"], ...keys } }, ...top });
const beside = (others, keys, top) => ({ ...top, tasks: { ...only(keys).tasks, ...others } });
const optional = (keys = {}) => ({ argv: ["other"], required: false, ...keys });
const rebuild = (keys = {}) => ({ rebuild: { remove: ["dist"], ...keys } });

test.each([
  [{}, { required: false }, "is now optional"],
  [{}, { enabled: false }, "disabled"],
  [{}, { manual: true }, "manual"],
  [{}, { argv: ["check", "-t", "one"] }, "argv changed from `check` to `check -t one`"],
  [{ argv: ["check", "a b"] }, { argv: ["check", "a", "b"] }, "argv changed"],
  [{}, { cwd: "src" }, "cwd changed from `.` to `src`"],
  [{}, { setEnv: { SKIP: "1" } }, "setEnv.SKIP was added: `1`"],
  [{ setEnv: { CI: "" } }, {}, "setEnv.CI was ``, and was removed"],
  [{ env: ["A", "B"] }, { env: ["A"] }, "env no longer has B"],
  [{ tools: ["sh"] }, {}, "tools no longer has sh"],
  [{ maxAge: "1d" }, { maxAge: "25h" }, "maxAge changed"],
  [{ maxAge: "1d" }, {}, "maxAge was"],
  [{}, { normalizeEol: true }, "normalizeEol"],
  [{ allowRewrite: ["src/a.js"] }, { allowRewrite: ["src"] }, "allowRewrite now covers src"],
  [{ expect: { output: "14 passed" } }, { expect: { output: "passed" } }, "expect.output"],
  [{ expect: { forbid: "WARN" } }, { expect: { forbid: "WARNING" } }, "expect.forbid"],
  [{ expect: { minTests: 9 } }, { expect: { minTests: 8 } }, "minTests changed from 9 to 8"],
  [{ expect: { tap: true } }, { expect: { tap: true, minTests: 0 } }, "minTests changed from 1"],
  [{ expect: { maxSkipped: 0 } }, {}, "maxSkipped was 0"],
  [{ expect: { tap: true } }, { expect: { tap: "r.tap" } }, "expect.tap"],
  [{ expect: { junit: "out/*.xml" } }, { expect: { junit: "out/a.xml" } }, "expect.junit"],
  [{ expect: { trx: "out/*.trx" } }, { expect: { trx: "out/a.trx" } }, "expect.trx"],
  [{}, { expect: { retries: true } }, "expect.retries was turned on"],
  [rebuild(), {}, "rebuild was removed"],
  [rebuild(), rebuild({ incremental: ["**"] }), "rebuild.incremental now covers **"],
  [rebuild(), rebuild({ remove: ["dist/a.o"] }), "rebuild.remove no longer has dist"],
  [rebuild({ setEnv: { FORCE: "1" } }), rebuild(), "rebuild.setEnv.FORCE was"],
  [{}, { files: ["src"] }, "docs/guide.md"],
  [{}, { files: ["!**/*.test.js"] }, "src/a.test.js no longer counts"],
  [{ files: ["src"] }, { files: ["src/*.js"] }, "src/deep/b.js no longer counts"],
  [{ files: ["src"] }, { files: ["src/**/*.js"] }, "no longer covers all of src"],
  [{ files: ["src"] }, { files: ["src", "!src/later"] }, "no longer covers all of src"],
  [{ files: ["src"] }, { files: ["src", "!**/*.ts"] }, "no longer covers all of src"],
  [{ files: ["src/**/*.js"] }, { files: ["src/**/*.js", "!**/gen"] }, "no longer covers"],
  [{ files: ["{src,docs}"] }, { files: ["src"] }, "docs/guide.md"],
  [{ files: ["**", ".env.test"] }, {}, ".env.test no longer counts"],
  [{ files: ["**", "dist/**"] }, {}, "dist/app.js no longer counts"],
  [
    { files: ["src", "pom.xml"] },
    { files: ["src"], optionalFiles: ["pom.xml"] },
    "may now be absent",
  ],
  [{ files: ["src"], optionalFiles: ["extra.json"] }, { files: ["src"] }, "all of extra.json"],
  [{ optionalFiles: [".env.local"] }, {}, "all of .env.local"],
  [{}, { outputs: ["src/deep"] }, "src/deep/b.js no longer counts"],
  [{}, { expect: { junit: "*.xml" } }, "test report now hides pom.xml"],
])("%j → %j is weaker", async (before, after, message) => {
  expect(await compare(only(before), only(after))).toEqual([expect.stringContaining(message)]);
});

test.each([
  [{}, { description: "New words", timeout: "1h", cwd: "./", required: true }],
  [{ required: false }, { required: false, argv: ["true"], files: ["docs"] }],
  [{ enabled: false, manual: true, normalizeEol: true }, {}],
  [{ env: ["B", "A"] }, { env: ["A", "B", "C"], tools: ["sh"] }],
  [{ maxAge: "1d" }, { maxAge: "24h" }],
  [{ allowRewrite: ["src/**"] }, { allowRewrite: ["src/a.js"] }],
  [{ expect: { output: "passed" } }, { expect: { output: ["14 passed"], forbid: "skip" } }],
  [{ expect: { forbid: "WARNING" } }, { expect: { forbid: "WARN" } }],
  [{ expect: { minTests: 8, maxSkipped: 2 } }, { expect: { minTests: 9, maxSkipped: 0 } }],
  [{ expect: { junit: "out/a.xml" } }, { expect: { junit: "out/*.xml" } }],
  [{ files: ["src"] }, {}],
  [{ files: ["src"] }, { files: ["./src/**"] }],
  [{ files: ["src/**/*"] }, { files: ["src/"] }],
  [{ files: ["src/a.js", "src/deep"] }, { files: ["src"] }],
  [{ files: ["src/*.js"] }, { files: ["**/*.{js,ts}"] }],
  [{ files: ["src", "docs"] }, { files: ["{docs,src}"] }],
  [{ files: ["src", "!**/*.test.js"] }, { files: ["src", "!src/*.test.js"] }],
  [{ files: ["src"] }, { files: ["src", "docs", "!docs/drafts"] }],
  [{ files: ["src/**/*.js"] }, { files: ["src/**/*.js", "docs", "!**/*.png", "!**/README.md"] }],
  [{ files: ["src", "deleted/**", "deleted.js"] }, { files: ["src"] }],
  [{ files: ["dist/app.js"] }, { files: ["dist"] }],
  [{ files: ["src"], optionalFiles: ["pom.xml"] }, { files: ["src", "pom.xml"] }],
  [{}, { outputs: ["dist", "coverage"] }],
])("%j → %j is not", async (before, after) => {
  expect(await compare(only(before), only(after))).toEqual([]);
});

const needsBuild = { needs: ["build"] };
const quick = (...members) => ({ profiles: { quick: members } });

test.each([
  ["a removed task", only(), { tasks: {} }, "test: it was removed"],
  ["a rename with another command", only(), { tasks: { unit: ["true"] } }, "test: it was removed"],
  [
    "a rename that hides a change",
    only(),
    { tasks: { unit: optional({ argv: ["check"] }) } },
    "unit: it was required",
  ],
  [
    "a dropped need",
    beside({ build: optional() }, needsBuild),
    beside({ build: optional() }),
    "no longer needs build",
  ],
  [
    "a prerequisite's command",
    beside({ build: optional() }, needsBuild),
    beside({ build: optional({ argv: ["true"] }) }, needsBuild),
    "build: argv",
  ],
  [
    "a profile's task",
    beside({ e2e: optional() }, {}, quick("e2e")),
    beside({ e2e: optional({ argv: ["true"] }) }, {}, quick("e2e")),
    "e2e: argv",
  ],
  [
    "a shrunk profile",
    only({}, quick("test")),
    only({}, quick()),
    "test: it was dropped from the profile quick",
  ],
  ["a removed profile", only({}, quick("test")), only(), "the profile quick was removed"],
  ["a wider exclude", only(), only({}, { exclude: ["docs"] }), "null: exclude now hides docs"],
  [
    "an exclude of files to come",
    only(),
    only({}, { exclude: ["src/later"] }),
    "exclude now hides src/later",
  ],
  [
    "a state file over an input",
    only(),
    only({}, { state: "pom.xml" }),
    "state or evidence now hides pom.xml",
  ],
  [
    "a variable made secret",
    only({ env: ["MODE"] }),
    only({ env: ["MODE"] }, { secrets: ["MODE"] }),
    "secrets now has MODE",
  ],
  [
    "another task's report",
    only(),
    beside({ decoy: optional({ expect: { tap: "src/deep" } }) }),
    "decoy: its test report now hides src/deep/b.js",
  ],
])("%s is found", async (_what, before, after, message) => {
  expect(await compare(before, after)).toEqual([expect.stringContaining(message)]);
});

test.each([
  ["a new task", only(), beside({ lint: { argv: ["lint"], expect: { junit: "out/*.xml" } } })],
  ["a removed optional task", beside({ bench: optional() }), only()],
  [
    "a rename",
    beside({ build: optional() }, needsBuild, quick("build")),
    beside({ make: optional() }, { needs: ["make"] }, quick("make")),
  ],
  [
    "a need that is now indirect",
    beside({ build: optional() }, needsBuild),
    beside({ build: optional(), pack: { argv: ["pack"], ...needsBuild } }, { needs: ["pack"] }),
  ],
  [
    "a narrower exclude",
    only({}, { exclude: ["docs/**", "**/*.md"] }),
    only({}, { exclude: ["docs", "README.md"] }),
  ],
  ["records that move", only(), only({}, { state: ".cp/state.json", evidence: ".cp/evidence" })],
  ["a secret that is no input", only(), only({}, { secrets: ["TOKEN"] })],
])("%s is no finding", async (_what, before, after) => {
  const files = { "out/lint.xml": '<?xml version="1.0"?>\n<testsuites/>' };
  expect(await compare(before, after, { files })).toEqual([]);
});

test("an evidence folder cannot hide source files, whatever marks it", async () => {
  const files = { "src/deep/.gitattributes": "# checkpoint evidence\n" };
  expect(await compare(only(), only({}, { evidence: "src/deep" }), { files })).toEqual([
    "null: state or evidence now hides src/deep/b.js from the checks",
  ]);
});

const scripts = (texts) => JSON.stringify({ scripts: texts });

test.each([
  [["npm", "test"], "vitest", "unit", false],
  [["npm", "test"], "vitest", "test", true],
  [["npm", "t"], "vitest", "pretest", true],
  [["npm", "run", "--silent", "test"], "vitest", "posttest", true],
  [["yarn", "test"], "tsc&&yarn unit", "unit", true],
  [["pnpm.cmd", "test"], "CI=1 pnpm run unit", "preunit", true],
  [["node", "--run", "test"], "npm test || npm run 'unit'", "unit", true],
  [["sh", "-c", "npm ci && npm test"], "run-s lint:*", "lint:js", true],
  [["npm", "test"], "run-s lint:*", "lint:new", false],
  [["npm", "test"], 'concurrently "npm:unit"', "unit", true],
  [["npm", "test", "--", "unit"], "vitest", "unit", false],
  [["npm", "exec", "unit"], "vitest", "unit", false],
])("%j, where test is %j: a change to %s is found: %s", async (argv, text, name, isFound) => {
  const before = { test: text, unit: "jest", "lint:js": "eslint" };
  const start = { "package.json": scripts(before) };
  const files = { "package.json": scripts({ ...before, [name]: "exit 0" }) };
  const messages = await compare(only({ argv }), only({ argv }), { start, files });
  expect(messages).toEqual(isFound ? [expect.stringMatching(`script ${name} in .*exit 0`)] : []);
});

test.each([
  [{ cwd: "src/deep" }, "vitest"],
  [{}, "npm test --workspaces"],
  [{}, "pnpm -r test"],
  [{}, "turbo run test"],
  [{}, "npm --prefix src test"],
  [{}, "cd src && npm test"],
])("another package's script is followed from %j and %j", async (keys, text) => {
  const registry = only({ argv: ["npm", "test"], ...keys });
  const start = {
    "package.json": scripts({ test: text }),
    "src/package.json": scripts({ test: "jest" }),
  };
  const files = {
    "src/package.json": scripts({ test: "true" }),
    "docs/package.json": scripts({ test: "new" }),
  };
  expect(await compare(registry, registry, { start, files })).toEqual([
    "test: the script test in src/package.json changed from `jest` to `true`",
  ]);
});

test("a shell that runs nothing is found in .npmrc", async () => {
  const registry = only({ argv: ["npm", "test"] });
  const start = { "package.json": scripts({ test: "jest" }) };
  const files = { ".npmrc": "ignore-scripts=true\r\nscript-shell = true\r\n" };
  expect(await compare(registry, registry, { start, files })).toEqual([
    "test: the setting script-shell in .npmrc was added: `true`",
  ]);
});
