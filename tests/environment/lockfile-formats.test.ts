import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { IGNORED, program, project } from "./support.ts";

// Formats whose installers the slow tests do not drive. Each says: middle 1.0.0 needs deep 2.0.0.

async function mismatchesOf(p) {
  const { json } = await p.cli("run", "--json");
  return json.tasks[0].refusal?.message.replace(/.* says: /, "") ?? json.tasks[0].status;
}

const NPM_6 = JSON.stringify({
  lockfileVersion: 1,
  dependencies: {
    middle: {
      version: "1.0.0",
      requires: { deep: "^2", fsevents: "1" },
      dependencies: { deep: { version: "2.0.0" } },
    },
    fsevents: { version: "1.0.0", optional: true },
  },
});

const PNPM_8 = `lockfileVersion: '6.0'

dependencies:
  middle:
    specifier: ^1
    version: 1.0.0

packages:

  /deep@2.0.0:
    dev: false

  /middle@1.0.0:
    dependencies:
      deep: 2.0.0
    optionalDependencies:
      fsevents: 1.0.0
`;

const YARN_4 = `__metadata:
  version: 8

"deep@npm:^2, deep@npm:^2.0.0":
  version: 2.0.0
  linkType: hard

"fsevents@npm:1":
  version: 1.0.0
  conditions: os=darwin
  linkType: hard

"middle@npm:^1":
  version: 1.0.0
  dependencies:
    deep: "npm:^2"
    fsevents: "npm:1"
  linkType: hard

"shop@workspace:.":
  version: 0.0.0-use.local
  resolution: "shop@workspace:."
  linkType: soft
`;

function nodeProject(files) {
  const manifest = '{ "dependencies": { "middle": "^1" } }';
  const all = { ".gitignore": `${IGNORED}.pnp.cjs\n`, "package.json": manifest, ...files };
  return project({ tasks: { test: ["node", "-e", "0"] }, files: all });
}

test.each([
  ["npm 6", "package-lock.json", NPM_6],
  ["pnpm 8", "pnpm-lock.yaml", PNPM_8],
  ["Yarn 4", "yarn.lock", YARN_4],
])("the lockfile of %s is followed to a dependency's dependency", async (_, name, text) => {
  const p = nodeProject({ [name]: text });
  p.write("node_modules/middle/package.json", '{ "version": "1.0.0" }');
  expect(await mismatchesOf(p)).toBe("deep 2.0.0 is missing");

  const deep = "node_modules/middle/node_modules/deep/package.json";
  p.write(deep, '{ "version": "1.0.0" }');
  expect(await mismatchesOf(p)).toBe("deep is 1.0.0, not 2.0.0");
  p.write(deep, '{ "version": "v2.0.0+build" }');
  expect(await mismatchesOf(p)).toBe("passed");
});

test("Plug'n'Play is held to the lockfile", async () => {
  const p = nodeProject({ "yarn.lock": YARN_4 });
  const installDeep = (version) => {
    const entry = (name, number) => `["${name}", [\n  ["npm:${number}", {\n  }]\n]]`;
    const entries = [entry("deep", version), entry("middle", "1.0.0")].join(",\n");
    p.write(".pnp.data.json", `{"packageRegistryData": [\n${entries}\n]}`);
    p.write(".pnp.cjs", `// ${version}`);
  };

  installDeep("1.0.0");
  expect(await mismatchesOf(p)).toBe("deep is 1.0.0, not 2.0.0");
  installDeep("2.0.0");
  expect(await mismatchesOf(p)).toBe("passed");
});

/** A workspace of bun, which leaves no sign of the members that it has installed. */
function workspace(members) {
  const workspaces = Object.entries(members).map(([name, dependencies]) => [
    name,
    { name, dependencies },
  ]);
  const packages = {
    middle: ["middle@1.0.0", "", { dependencies: { deep: "2" } }],
    deep: ["deep@2.0.0", "", {}],
    lib: ["lib@workspace:lib"],
    "new/middle": ["middle@2.0.0", "", {}],
  };
  const lock = { workspaces: { "": {}, ...Object.fromEntries(workspaces) }, packages };
  return nodeProject({ "bun.lock": JSON.stringify(lock, null, 2) });
}

function installAt(p, versions) {
  for (const [path, version] of Object.entries(versions)) {
    p.write(`${path}/package.json`, JSON.stringify({ version }));
  }
}

test.each([
  ["0.9.0", "2.0.0", "middle is 0.9.0, not 1.0.0"],
  ["1.0.0", "1.0.0", "deep is 1.0.0, not 2.0.0"],
  ["1.0.0", "2.0.0", "passed"],
])(
  "members that share all their packages, with middle %s and deep %s: %s",
  async (middle, deep, said) => {
    const p = workspace({ a: { middle: "1" }, b: { middle: "1" } });
    installAt(p, { "node_modules/middle": middle, "node_modules/deep": deep });

    expect(await mismatchesOf(p)).toBe(said);
  },
);

test("a member counts as left out until its own folder has a package", async () => {
  const p = workspace({ old: { middle: "1" }, new: { middle: "2" } });
  installAt(p, { "node_modules/middle": "1.0.0", "node_modules/deep": "2.0.0" });
  expect(await mismatchesOf(p)).toBe("passed");

  installAt(p, { "new/node_modules/middle": "1.0.0" });
  expect(await mismatchesOf(p)).toBe("middle is 1.0.0, not 2.0.0");
});

test("a check in one member is held to the members that it links to, and to no others", async () => {
  const p = workspace({ app: { lib: "workspace:*" }, lib: { middle: "1" }, new: { middle: "2" } });
  p.editRegistry(({ tasks }) => Object.assign(tasks, { test: { argv: tasks.test, cwd: "app" } }));
  installAt(p, { app: "1.0.0", lib: "1.0.0", "node_modules/middle": "0.9.0" });
  installAt(p, { "new/node_modules/middle": "1.5.0" });
  symlinkSync("../lib", p.path("node_modules/lib"));

  expect(await mismatchesOf(p)).toBe("middle is 0.9.0, not 1.0.0");
});

test("packages are missed where none of them is installed", async () => {
  expect(await mismatchesOf(workspace({ a: { middle: "1" } }))).toBe("middle 1.0.0 is missing");

  const p = nodeProject({ "package-lock.json": NPM_6 });
  installAt(p, { "node_modules/other": "1.0.0" });
  expect(await mismatchesOf(p)).toBe("middle 1.0.0 is missing");
});

test("an alias is compared in a workspace that pnpm has hoisted", async () => {
  const p = nodeProject({
    "pnpm-lock.yaml": `importers:
  .: {}
  a:
    dependencies:
      alias:
        specifier: npm:middle@1
        version: middle@1.0.0
snapshots:
  middle@1.0.0: {}
`,
  });
  p.write("node_modules/.modules.yaml", "nodeLinker: hoisted\n");
  installAt(p, { "node_modules/alias": "0.9.0" });

  expect(await mismatchesOf(p)).toBe("alias is 0.9.0, not 1.0.0");
});

test("a member that Yarn's state lists is compared", async () => {
  const member = '\n"a@workspace:a":\n  resolution: "a@workspace:a"\n  linkType: soft\n';
  const p = nodeProject({
    "yarn.lock": YARN_4 + member,
    "package.json": "{}",
    "a/package.json": '{ "dependencies": { "middle": "^1" } }',
  });
  p.write(
    "node_modules/.yarn-state.yml",
    '"a@workspace:a":\n  locations:\n    - "node_modules/a"\n',
  );
  installAt(p, { "node_modules/middle": "0.9.0" });

  expect(await mismatchesOf(p)).toBe("middle is 0.9.0, not 1.0.0");
});

const UV = `[[package]]
name = "shop"
source = { virtual = "." }
dependencies = [
    { name = "middle" },
]

[package.dev-dependencies]
dev = [
    { name = "linter" },
    { name = "tester" },
]

[[package]]
name = "middle"
version = "1.0.0"
dependencies = [
    { name = "deep" },
]
${["deep", "linter", "tester"].map((name) => `\n[[package]]\nname = "${name}"\nversion = "2.0.0"\n`).join("")}`;

// Poetry 1 wrote no groups, so `deep` can be reached only through `middle`.
const POETRY = `[[package]]
name = "middle"
version = "1.0.0"

[package.dependencies]
deep = ">=2"

[[package]]
name = "deep"
version = "2.0.0"
${["linter", "tester"].map((name) => `\n[[package]]\nname = "${name}"\nversion = "2.0.0"\ngroups = ["dev"]\n`).join("")}`;

test.each([
  ["uv.lock", UV],
  ["poetry.lock", POETRY],
])("%s is followed to dependencies, and to the rest of a group", async (name, text) => {
  const files = { ".gitignore": IGNORED, [name]: text };
  const p = project({ tasks: { test: [".venv/bin/python"] }, files });
  p.write(".venv/pyvenv.cfg", "version = 3.12.1\n");
  p.write(".venv/bin/python", program("python"), 0o755);
  const add = (it) => p.write(`.venv/lib/python3.12/site-packages/${it}.dist-info/RECORD`, "");

  add("middle-1.0.0");
  expect(await mismatchesOf(p)).toBe("deep 2.0.0 is missing");
  add("deep-2.0.0");
  expect(await mismatchesOf(p)).toBe("passed");
  add("linter-2.0.0");
  expect(await mismatchesOf(p)).toBe("tester 2.0.0 is missing");
});
