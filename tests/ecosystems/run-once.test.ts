import { expect, test } from "vitest";
import { plan, scripts, workflow } from "./plan.ts";

test.each([
  [
    "a script that only calls others is registered as those",
    {
      test: "run-s test:lint test:unit",
      "test:lint": "eslint .",
      "test:unit": "mocha",
      "test:cover": "c8 mocha",
    },
    ["test:lint", "test:unit"],
  ],
  [
    "one that does more stands for what it calls",
    { test: "mocha && npm run lint", lint: "eslint ." },
    ["test"],
  ],
  ["an alias keeps the usual name", { test: "npm run test:unit", "test:unit": "mocha" }, ["test"]],
  [
    "so is one that calls them by a regular expression",
    { test: "pnpm run /^test:/", "test:lint": "eslint .", "test:unit": "mocha" },
    ["test:lint", "test:unit"],
  ],
  [
    "a build stays whole, for its order",
    { build: "run-s build:*", "build:a": "rollup -c", "build:b": "cp a dist" },
    ["build"],
  ],
  [
    "a build that only the tests need runs with them",
    { build: "tsup", pretest: "npm run build", test: "mocha" },
    ["test"],
  ],
  [
    "a threshold makes coverage the stricter run",
    { test: "mocha", "test:cover": "c8 --check-coverage mocha" },
    ["test:cover"],
  ],
  [
    "the check is kept of a script that also uploads",
    { test: "npm run unit && codecov", unit: "mocha" },
    ["unit"],
  ],
  [
    "scripts may call each other in a circle",
    { test: "npm run lint -- x", lint: "eslint . && npm test" },
    ["lint"],
  ],
  ["or call themselves for ever", { test: "node --test && codecov && npm test -- x" }, ["test"]],
])("%s", async (_, table, names) => {
  expect(Object.keys((await plan(scripts(table))).tasks)).toEqual(names);
});

test("a type check that reads the build needs it, a formatter does not, and it is built once", async () => {
  const { tasks } = await plan({
    ...scripts({
      build: "tsup",
      "format:check": "prettier --check .",
      typecheck: "tsc --noEmit",
      pretest: "npm run build",
      test: "mocha",
    }),
    "types/a.ts": 'import "../dist/a.js"',
  });
  expect(Object.entries(tasks).map(([name, { needs }]) => [name, needs])).toEqual([
    ["build", undefined],
    ["format:check", undefined],
    ["typecheck", ["build"]],
    ["test", ["build"]],
  ]);
  expect(tasks.test.argv).toEqual(["npm", "--ignore-scripts", "run", "test"]);
});

test("what a registered task runs is not registered beside it", async () => {
  const files = scripts({ test: "run-s lint unit", lint: "eslint .", unit: "mocha" });
  const { added, reasons } = await plan(files, { tasks: { all: ["npm", "test"] } });
  expect([added, reasons.lint, reasons.unit]).toEqual([
    [],
    "all does the same",
    "all does the same",
  ]);
});

test("a test task whose count cannot be read is named", async () => {
  const { warnings } = await plan(scripts({ test: "node check.js", "test:a": "ava", lint: "x" }));
  expect(warnings).toEqual([
    expect.stringContaining("No count of tests can be read from test, so"),
  ]);
});

test("the whole tree is searched, and each subproject rests on its own files unless it refers to more", async () => {
  const { tasks, reasons } = await plan({
    Makefile: "test:\n\t./check",
    "go.mod": "",
    "frontend/package.json": JSON.stringify({ scripts: { test: "x" } }),
    "services/api/pyproject.toml": "[tool.pytest.ini_options]",
    "services/api/test_a.py": "",
    "recipes/tox.toml": 'run = "pytest"',
    "recipes/pytest.toml": 'run = "pytest"',
    "tools/gen/go.mod": "replace a => ../..",
    "examples/shop/package.json": JSON.stringify({ scripts: { test: "x" } }),
    "frontend/test/fixtures/app/package.json": JSON.stringify({ scripts: { test: "x" } }),
    ...workflow(["go test ./..."]),
  });
  expect(Object.entries(tasks).map(([name, { files }]) => [name, files])).toEqual([
    ["test", undefined],
    ["make:test", undefined],
    ["frontend:test", ["frontend"]],
    ["services-api:test", ["services/api"]],
    ["tools-gen:vet", undefined],
    ["tools-gen:test", undefined],
  ]);
  expect(Object.keys(reasons)).toEqual(expect.arrayContaining(["examples/", "frontend/test/"]));
});

test("a Makefile that only calls the subprojects gives way to them", async () => {
  const { commands } = await plan({
    Makefile: ".PHONY: test\ntest:\n\tcd a && npm test\n\tnpm --prefix b test",
    "a/package.json": JSON.stringify({ scripts: { test: "mocha" } }),
    "b/package.json": JSON.stringify({ scripts: { test: "mocha" } }),
  });
  expect(commands).toEqual(["a:test: npm run test", "b:test: npm run test"]);
});

test.each([
  [
    { "a.py": "", ...workflow(["python -m django test", "PYTHONDEVMODE=1 django-admin test"]) },
    ["test: python3 -m django test"],
  ],
  [
    {
      "go.mod": "",
      Makefile: ".PHONY: test\ntest:\n\tGO111MODULE=on go test -v",
      ...workflow(["go test -cover ."]),
    },
    ["test: go test -v -count=1 -cover ."],
  ],
  [
    {
      Makefile: ".PHONY: test\nall: test\ntest:\n\tcc -o t t.c && ./t",
      "CMakeLists.txt": "",
      "meson.build": "",
      ...workflow(["make all"]),
    },
    ["all: make all"],
  ],
  [
    { "Cargo.toml": "", "Cargo.lock": "", ...workflow(["cargo test --lib", "cargo test"]) },
    ["test: cargo test"],
  ],
  [
    scripts({ test: "c8 --100 mocha", "test:cover": "c8 mocha && c8 report" }),
    ["test: npm run test"],
  ],
  [
    {
      "go.mod": "",
      "hashbench/go.mod": "",
      ...workflow(["go test -bench . -benchtime 1x -tags pure ./..."]),
    },
    ["test: go test -v -count=1 -tags pure ./..."],
  ],
])(
  "another spelling, part or build system adds no second run of the tests: %j",
  async (files, commands) => {
    expect((await plan(files)).commands).toEqual(commands);
  },
);

test("one command of a tox environment does not stand for another with the same program", async () => {
  const tox = "[testenv:lint]\ncommands =\n    ruff check src\n    ruff check tests\n";
  const { tasks } = await plan({ "pyproject.toml": "", "tox.ini": tox });
  const commands = Object.values(tasks).map(({ argv }) => argv.join(" "));
  expect(commands.sort()).toEqual(["ruff check src", "ruff check tests"]);
});
