import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sh } from "../support/project.ts";
import { IGNORED, install, npmInstall, program, project, why, withPath } from "./support.ts";

const PASSING = { argv: ["true"], files: ["source"] };

function nodeProject(tasks = { test: PASSING }) {
  return project({ tasks, files: { ".gitignore": IGNORED, "package.json": "{}" } });
}

async function refusalOf(p) {
  const { code, json } = await p.cli("run", "test", "--json");
  const [{ refusal, executed }] = json.tasks;
  expect({ code, executed }).toEqual(
    refusal ? { code: 1, executed: false } : { code: 0, executed: true },
  );
  return refusal && `${refusal.code}: ${refusal.message} → ${json.next}`;
}

test("other packages end the pass and are named; the same ones again, and caches, do not", async () => {
  const p = nodeProject();
  npmInstall(p, { "is-number": "7.0.0", "@x/gone": "1.0.0" });
  await p.ok("run");
  npmInstall(p, { "is-number": "6.0.0", added: "1.0.0" });
  expect(await why(p, "test")).toBe(
    "@x/gone 1.0.0 was removed; added 1.0.0 was installed; is-number 7.0.0 → 6.0.0",
  );

  npmInstall(p, { "@x/gone": "1.0.0", "is-number": "7.0.0" });
  p.write("node_modules/.vite/results.json", "");
  expect(await p.verdict("test")).toBe("passed");
  p.remove("node_modules/@x/gone");
  expect(await why(p, "test")).toBe("@x/gone 1.0.0 was removed");
});

test.each(["plain", "@scope/only"])("without an installer's list, %s counts", async (name) => {
  const p = nodeProject();
  p.write("node_modules/.cache/x", "");
  p.write(`node_modules/${name}/package.json`, '{"version":"1.0.0"}');
  await p.ok("run");
  expect(await p.verdict("test")).toBe("passed");
  p.write(`node_modules/${name}/package.json`, '{"version":"2.0.0"}');
  expect(await why(p, "test")).toBe(`${name} 1.0.0 → 2.0.0`);
});

test("a check may write caches into node_modules, and may install if it says so", async () => {
  const add = "mkdir -p node_modules/new; echo {} > node_modules/new/package.json";
  const p = nodeProject({
    cache: { ...PASSING, argv: sh("mkdir -p node_modules/.cache/x") },
    silent: { ...PASSING, argv: sh(add), required: false },
    declared: { ...PASSING, argv: sh(add), outputs: ["node_modules"], required: false },
  });
  await p.ok("run", "cache");
  await p.cli("run", "silent");
  expect((await p.status("silent")).codes).toContain("changed-during-run");
  p.remove("node_modules");
  await p.ok("run", "declared");
});

test("a stale install starts nothing, and the next command is the install", async () => {
  const p = nodeProject();
  npmInstall(p, { "is-number": "7.0.0", ms: "2.0.0" }, { lock: true });
  npmInstall(p, { "is-number": "6.0.0" });
  expect(await refusalOf(p)).toBe(
    "NOT_READY: what is installed is not what package-lock.json says: is-number is 6.0.0, not 7.0.0; ms 2.0.0 is missing → npm ci",
  );
  expect((await p.ok("inspect", "test", "--json")).json).toMatchObject({
    ready: false,
    next: "npm ci",
  });
  expect(await p.verdict("test")).toBe("pending never-run");
});

test("a stale install is found whatever its folder is called", async () => {
  const cwd = "line\nbreak";
  const p = nodeProject({ test: { ...PASSING, cwd } });
  const web = p.at(p.path(cwd));
  web.write("package.json", "{}");
  npmInstall(web, { ms: "2.0.0" }, { lock: true });
  npmInstall(web, { ms: "1.0.0" });

  expect(await refusalOf(p)).toContain("ms is 1.0.0, not 2.0.0");
});

test("an install in a Makefile excuses a stale one only where the command leads to it", async () => {
  const p = nodeProject({
    test: ["make", "test"],
    kept: ["make", "-o", "install", "all"],
    all: ["make", "all"],
  });
  p.write("Makefile", "install:\n\tnpm ci\ntest:\n\tnpm test\nall: install test\n");
  npmInstall(p, { ms: "2.0.0" }, { lock: true });
  npmInstall(p, { ms: "1.0.0" });
  const standIns = install(p, "bin", { make: program("make") });
  const { tasks } = (await p.cli("run", "--json", withPath(p, standIns))).json;
  expect(tasks.filter(({ executed }) => executed).map(({ name }) => name)).toEqual(["all"]);
});

test.each([
  [
    "just",
    "justfile",
    `export CI := "1"
test *args:
    npm test {{args}}

[group('set-up')]
@install:
    npm ci
alias needs := all
all: install test
calls:
    just install && npm test
`,
  ],
  [
    "task",
    "Taskfile.yml",
    `version: "3"
tasks:
  default: npm test
  install:
    cmds:
      - npm ci
  test:
    desc: Run after install
    cmds: [npm test]
  needs:
    deps:
      - install
  calls:
    cmds:
      - task: install
`,
  ],
])(
  "an install excuses a stale one only in a recipe that %s reaches",
  async (runner, file, text) => {
    const p = nodeProject({
      bare: [runner],
      ...Object.fromEntries(["test", "needs", "calls"].map((name) => [name, [runner, name]])),
    });
    p.write(file, text);
    npmInstall(p, { ms: "2.0.0" }, { lock: true });
    npmInstall(p, { ms: "1.0.0" });
    const standIns = install(p, "bin", { [runner]: program(runner) });

    const { tasks } = (await p.cli("run", "--json", withPath(p, standIns))).json;

    const executed = tasks.filter(({ executed }) => executed).map(({ name }) => name);
    expect(executed).toEqual(["needs", "calls"]);
  },
);

test("optional, omitted, linked and extra packages are no mismatch", async () => {
  const p = nodeProject();
  const packages = {
    "": {
      dependencies: { used: "1", linked: "1" },
      devDependencies: { tool: "1" },
      optionalDependencies: { fsevents: "1" },
    },
    ...Object.fromEntries(
      ["used", "linked", "tool", "fsevents"].map((it) => [
        `node_modules/${it}`,
        { version: "1.0.0" },
      ]),
    ),
  };
  p.write("package-lock.json", JSON.stringify({ packages }));
  npmInstall(p, { used: "1.0.0", extra: "1.0.0" });
  p.write("elsewhere/package.json", '{ "version": "9.0.0" }');
  symlinkSync("../elsewhere", p.path("node_modules/linked"));
  expect(await refusalOf(p)).toBeNull();
});

const SITE = ".venv/lib/python3.12/site-packages";

function pythonProject(argv, files = {}) {
  const p = project({ tasks: { test: argv }, files: { ".gitignore": IGNORED, ...files } });
  p.write(".venv/pyvenv.cfg", "version = 3.12.1\n");
  p.write(".venv/bin/python", program("python"), 0o755);
  return p;
}

test("a virtual environment counts by its Python and its packages", async () => {
  const p = pythonProject([".venv/bin/python", "-m", "pytest"]);
  p.write(`${SITE}/Typing_Extensions-4.0.0.dist-info/RECORD`, "");
  await p.ok("run");
  p.write(`${SITE}/__pycache__/x.pyc`, "");
  expect(await p.verdict("test")).toBe("passed");

  p.remove(`${SITE}/Typing_Extensions-4.0.0.dist-info`);
  p.write(`${SITE}/typing_extensions-4.1.0.dist-info/RECORD`, "");
  p.write(".venv/pyvenv.cfg", "version = 3.12.2\n");
  expect(await why(p, "test")).toBe(
    "python was 3.12.1, is 3.12.2; typing-extensions 4.0.0 → 4.1.0",
  );
});

test("what pip has installed for the user counts, except in a virtual environment", async () => {
  const p = pythonProject([".venv/bin/python"]);
  const python = `${install(p, "python/bin", { "python3.12": program("python") })}/python3.12`;
  p.editRegistry(({ tasks }) => Object.assign(tasks, { system: [python] }));
  await p.ok("run");
  install(p, ".local/lib/python3.12/site-packages", { "six-1.0.dist-info/RECORD": "" });
  expect(await p.verdicts()).toEqual({ test: "passed", system: "pending environment-changed" });
});

const UV_LOCK = `version = 1

[[package]]
name = "shop"
source = { editable = "." }
dependencies = [
    { name = "colorama", marker = "sys_platform == 'win32'" },
    { name = "left" },
    { name = "right" },
]

[package.dev-dependencies]
dev = [
    { name = "tool" },
]
${["colorama", "left", "right", "tool"].map((name) => `\n[[package]]\nname = "${name}"\nversion = "2.0"\n`).join("")}`;

const POETRY_LOCK = Object.entries({
  colorama: 'groups = ["main"]\nmarkers = "sys_platform == \\"win32\\""',
  left: 'groups = ["main"]',
  right: 'groups = ["main", "dev"]',
  tool: 'groups = ["dev"]',
})
  .map(([name, rest]) => `[[package]]\r\nname = "${name}"\r\nversion = "2.0"\r\n${rest}\r\n`)
  .join("");

test.each([
  ["uv.lock", "uv sync --frozen", UV_LOCK],
  ["poetry.lock", "poetry install", POETRY_LOCK],
])("a virtual environment is held to %s", async (name, command, text) => {
  const p = pythonProject([".venv/bin/python", "-m", "pytest"], { [name]: text });
  p.write(`${SITE}/left-1.0.dist-info/RECORD`, "");
  expect(await refusalOf(p)).toBe(
    `NOT_READY: what is installed is not what ${name} says: left is 1.0, not 2.0; right 2.0 is missing → ${command}`,
  );
  p.remove(SITE);
  p.writeAll({
    [`${SITE}/left-2.0.0.dist-info/RECORD`]: "",
    [`${SITE}/right-2.0.dist-info/RECORD`]: "",
  });
  expect(await refusalOf(p)).toBeNull();
});

test.each([
  ["src/shop/__init__.py", "", true],
  ["src/shop/__init__.py", '[tool.pytest.ini_options]\npythonpath = ["src"]\n', false],
  ["shop/__init__.py", "", false],
])(
  "an installed copy that differs from %s (settings %j) is refused: %s",
  async (path, settings, isRefused) => {
    const files = { [path]: "old", "pyproject.toml": `[project]\nname = "shop"\n${settings}` };
    const p = pythonProject([".venv/bin/python", "-m", "pytest"], files);
    const hash = createHash("sha256").update("old").digest("base64url");
    p.write(`${SITE}/shop-1.0.dist-info/RECORD`, `shop/__init__.py,sha256=${hash},3\n`);
    expect(await refusalOf(p)).toBeNull();

    p.write(path, "new");
    const refusal = `NOT_READY: it would import the installed copy of shop 1.0, which differs from ${path} → .venv/bin/python -m pip install -e .`;
    expect(await refusalOf(p)).toBe(isRefused ? refusal : null);
  },
);

test("an editable install of another checkout is refused once the sources differ", async () => {
  const files = { "src/shop/__init__.py": "old", "pyproject.toml": '[project]\nname = "shop"\n' };
  const p = pythonProject(sh(". .venv/bin/activate && python -m pytest"), files);
  p.write(".venv/bin/activate", 'PATH="$PWD/.venv/bin:$PATH"');
  const origin = { url: `file://${install(p, "other", files)}`, dir_info: { editable: true } };
  p.write(`${SITE}/shop-1.0.dist-info/direct_url.json`, JSON.stringify(origin));
  expect(await refusalOf(p)).toBeNull();
  p.write("src/shop/__init__.py", "new");
  expect(await refusalOf(p)).toContain("differs from src/shop/__init__.py");
});

test("the packages of a folder that the command changes to count, as do those of bun's store", async () => {
  const p = nodeProject({ test: { ...PASSING, argv: sh("cd web && true") } });
  p.write("web/bun.lock", '{\n  "workspaces": {\n    "a": {\n    },\n  },\n}\n');
  const manifest = "web/node_modules/.bun/ms/node_modules/ms/package.json";
  p.writeAll({ [manifest]: '{ "version": "1.0.0" }', "web/a/node_modules/.keep": "" });
  symlinkSync(p.path(manifest, ".."), p.path("web/a/node_modules/ms"));
  await p.ok("run");
  p.write(manifest, '{ "version": "2.0.0" }');
  expect(await why(p, "test")).toBe("ms 1.0.0 → 2.0.0");
});
