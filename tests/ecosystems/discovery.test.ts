import { describe, expect, test } from "vitest";
import { plan, scripts } from "./plan.ts";

describe("package.json", () => {
  test("only scripts that end by themselves and change nothing are checks", async () => {
    const fit = {
      build: "npm run clean && tsc",
      lint: "eslint --fix-dry-run . && echo try --fix",
      typecheck: "tsc --noEmit",
      "test:fixtures": "jest -w 2 --watchAll=false",
      "test:py": "black --check . && git diff --exit-code",
      "test:ui": "playwright test",
    };
    const unfit = {
      test: 'echo "Error: no test specified" && exit 1',
      "test:watch": "x",
      "test:updateSnapshots": "x",
      "test:a": "jest --watchAll",
      "test:b": "vitest -u",
      "test:c": "ng test",
      "lint:a": "prettier --write .",
      "lint:b": "run-s lint:a",
      "test:d": "nyc report | coveralls",
      "test:e": "prisma migrate reset --force && jest",
      "lint:c": "x",
      "lint:d": "lint-staged",
      "lint:e": "flake8 && black .",
      "build:c": "tsc && git add lib",
      "build:a": "tsc -w",
      "build:b": "vite build && npm publish",
      "build:dev": "x",
    };
    const others = { "prelint:c": "eslint --fix", clean: "rm -rf dist", deploy: "x", testify: "x" };

    const { tasks, skipped } = await plan(scripts({ ...unfit, ...fit, ...others }));

    expect(Object.keys(tasks).sort()).toEqual(Object.keys(fit).sort());
    const listed = [...Object.keys(unfit), "clean", "deploy", "testify"];
    expect(skipped.map(({ name }) => name).sort()).toEqual(listed.sort());
  });

  test.each([
    ["npm", {}, {}],
    ["pnpm", { "pnpm-lock.yaml": "" }, {}],
    ["bun", { "bun.lock": "" }, {}],
    ["yarn", { "package-lock.json": "" }, { packageManager: "yarn@4.1.0" }],
  ])("%s is recognised", async (manager, files, fields) => {
    const { commands } = await plan({ ...scripts({ test: "x" }, fields), ...files });
    expect(commands).toEqual([`test: ${manager} run test`]);
  });

  test.each([
    ["vitest run --coverage", {}, true],
    ["c8 mocha -R dot", {}, true],
    ["node --test 2>&1", {}, true],
    ["node check.js", {}, false],
    ["node --test --test-reporter=dot", {}, false],
    ["jest --passWithNoTests", {}, false],
    ["mocha | tap-nyan", {}, false],
    ["mocha", { ".mocharc.yml": "reporter: json" }, false],
    ["vitest run", { "vitest.config.ts": "reporters: ['junit']" }, false],
  ])("tests are demanded of `%s` with %j: %s", async (command, files, isCounted) => {
    const { tasks } = await plan({ ...scripts({ test: command }), ...files });
    expect(tasks.test.expect?.minTests).toEqual(isCounted ? 1 : undefined);
  });

  test("tape's output is read as TAP, and only node-tap has a .tap folder", async () => {
    const { tasks, excluded } = await plan(
      scripts({ test: "nyc tape 'test/*.js'", "test:a": "tape t.js | tap-spec" }),
    );
    expect([tasks.test.expect, tasks["test:a"].expect]).toEqual([{ tap: true }, undefined]);
    expect(excluded).toEqual([".nyc_output", "node_modules", "coverage"]);
  });

  test.each([
    ['require("../dist/a.js")', ["build"]],
    ['require("..")', ["build"]],
    ['import a from "shop"', ["build"]],
    ['import a from "../src/a.js"', undefined],
  ])("a test file with %s needs %j", async (source, needs) => {
    const fields = { name: "shop", exports: { ".": "./dist/a.js" } };
    const { tasks } = await plan({
      ...scripts({ build: "x", test: "x" }, fields),
      "test/a.js": source,
    });
    expect(tasks.test.needs).toEqual(needs);
  });

  test("tests of the build's output need the build, and no cache may answer for a check", async () => {
    const { tasks } = await plan({
      ...scripts({ build: "tsc", test: "node --test lib/", lint: "turbo run lint" }),
      "tsconfig.json": '{ "compilerOptions": { "outDir": "./lib" } } // Comment',
    });
    expect(tasks).toMatchObject({
      build: { outputs: ["lib"] },
      test: { needs: ["build"] },
      lint: { setEnv: { TURBO_FORCE: "true" } },
    });
  });
});

test.each([
  [
    { "pyproject.toml": "", "tests/test_a.py": "" },
    ["test: python3 -m pytest"],
    { env: ["PYTEST_ADDOPTS"] },
  ],
  [
    { "pytest.ini": "addopts = -qq", "uv.lock": "" },
    ["test: uv run python -m pytest"],
    { expect: undefined },
  ],
  [
    { "Cargo.toml": "[workspace]", "Cargo.lock": "" },
    ["test: cargo test --workspace"],
    { expect: { minTests: 1 }, env: expect.arrayContaining(["CARGO_ENCODED_RUSTFLAGS"]) },
  ],
  [
    { "Cargo.toml": "", "src/main.rs": "" },
    ["fetch: cargo fetch", "test: cargo test"],
    { needs: ["fetch"], expect: undefined },
  ],
  [
    { "go.mod": "", "a_test.go": "" },
    ["vet: go vet ./...", "test: go test -v -count=1 ./..."],
    { env: ["GOFLAGS"] },
  ],
  [
    { "go.work": "use (\n\t./a\n\t./b\n)" },
    ["vet: go vet ./a/... ./b/...", "test: go test -v -count=1 ./a/... ./b/..."],
    {},
  ],
  [
    { "pom.xml": "", mvnw: "" },
    ["test: sh mvnw -B test"],
    { expect: { junit: "**/target/surefire-reports/TEST-*.xml" } },
  ],
  [
    { "build.gradle.kts": "" },
    ["test: gradle cleanTest test --no-build-cache"],
    { expect: { junit: "**/build/test-results/**/*.xml" } },
  ],
  [
    { "CMakeLists.txt": 'option(A_BUILD_TESTS "" OFF)', "cmake/tests.cmake": "include(CTest)" },
    [
      "configure: cmake -S . -B build-checkpoint -DA_BUILD_TESTS=ON",
      "build: cmake --build build-checkpoint",
      "test: ctest --test-dir build-checkpoint --output-on-failure",
    ],
    { needs: ["build"] },
  ],
  [
    { Makefile: "lint:\n\truff --fix\ntest:\n\t./t\ncheck := 1", "test/a": "" },
    ["test: make -B test"],
    { env: ["MAKEFLAGS"] },
  ],
  [{ Makefile: "build:\n\tmkdir -p build && ./compile" }, ["build: make -B build"], {}],
  [{ Makefile: "build: deploy\ntest:\n\tcc -o test t.c && ./test" }, ["test: make -B test"], {}],
  [
    {
      "Cargo.toml": "",
      "Cargo.lock": "",
      Makefile: "test:\n\tcargo test",
      ...scripts({ test: "x" }),
    },
    ["test: npm run test", "make:test: make test"],
    {},
  ],
  [
    { "meson.build": "test('a', a)" },
    [
      "configure: meson setup build-checkpoint-meson",
      "build: meson compile -C build-checkpoint-meson",
      "test: meson test -C build-checkpoint-meson --print-errorlogs",
    ],
    { expect: { minTests: 1 } },
  ],
  [
    { "a.sln": "", "a/a.csproj": "", "a.tests/a.tests.csproj": "Microsoft.NET.Test.Sdk" },
    ["test: dotnet test a.sln"],
    { expect: { minTests: 1 } },
  ],
  [
    { "Cargo.toml": "[lints.clippy]", "Cargo.lock": "", "rustfmt.toml": "" },
    ["fmt: cargo fmt --all --check", "clippy: cargo clippy --all-targets", "test: cargo test"],
    {},
  ],
  [{ "api/pom.xml": "", "docs/Makefile": "build:" }, ["api:test: mvn -B test"], { cwd: "api" }],
])("the checks of %j", async (files, commands, lastTask) => {
  const found = await plan(files);

  expect(found.commands).toEqual(commands);
  const { definition } = found.added.at(-1);
  expect(definition.timeout).toMatch(/^\d+m$/);
  for (const [key, value] of Object.entries(lastTask)) expect(definition[key], key).toEqual(value);
});

describe("generated", () => {
  const building = scripts({ build: "mkdir -p build", test: "x" });

  test("are excluded only where git does not ignore them", async () => {
    const { excluded } = await plan({ ...building, ".gitignore": "node_modules/\n/dist\n" });
    expect(excluded).toEqual(["build", "coverage"]);
  });

  test("a tracked build stays an input that may be written again", async () => {
    const files = {
      ...building,
      "dist/a.js": "",
      "coverage/lcov.info": "",
      "a/node_modules/b": "",
    };
    const { excluded, tasks } = await plan(files, { git: true });
    expect([excluded, tasks.build.allowRewrite]).toEqual([["node_modules", "build"], ["dist"]]);
  });

  test("sources with a generated folder's name stay inputs, even without git", async () => {
    const files = { "build/a.js": "", "coverage/b.js": "", "target/c.rs": "", "Cargo.toml": "" };
    expect((await plan({ ...building, ...files })).excluded).toEqual(["node_modules", "dist"]);
  });

  test.each([
    ['const run = () => build({ format: "esm" }); if (word === "lib") run("out");', ["dist"]],
    ['build({ outdir: "lib" }); write(join(__dirname, "esm"), "out/a.js")', ["out", "lib", "esm"]],
  ])(
    "a folder that is not there counts only if it is used as a path: %s",
    async (code, folders) => {
      const { tasks } = await plan({ ...scripts({ build: "node make.js" }), "make.js": code });
      expect(tasks.build.outputs).toEqual(folders);
    },
  );

  test.each([
    ["made", { "made/a.js": "", "made/a.d.ts": "" }, true],
    ["made", { "made/a.js": "", "made/by-hand.js": "" }, false],
    ["public", {}, false],
  ])("the output folder %s with %j is excluded: %s", async (folder, files, isExcluded) => {
    const build = `esbuild src/a.ts --outdir=${folder}`;
    const { excluded } = await plan({ ...scripts({ build }), "src/a.ts": "", ...files });
    expect(excluded.includes(folder)).toBe(isExcluded);
  });

  test("what a registered task names is not excluded", async () => {
    const tasks = { size: { argv: ["x"], files: ["dist/**"] } };
    expect((await plan(building, { tasks })).excluded).not.toContain("dist");
  });

  test("a Makefile's products are excluded, but not all that it cleans", async () => {
    const Makefile =
      "BIN = app\ntest: $(BIN)\n$(BIN): a.o\n\t$(CC) -o $@ $^\nclean:\n\trm -rf *.log *.c *.d config.h core lib gen $(X)/* #the test files\ntable:\n\t./t >gen/table";
    const { excluded } = await plan({ Makefile, "a.c": "", "config.h": "" });
    expect(excluded).toEqual(["**/*.o", "app", "*.log", "gen"]);
  });
});

test.for([
  ["eslint --cache .", [".eslintcache"]],
  ["eslint . --cache --cache-location=.cache/.eslintcache", [".cache/.eslintcache"]],
  ["eslint --cache --cache-location tmp .", ["tmp/.cache_*"]],
  ["eslint --cache --cache-location .cache/eslint/ .", [".cache/eslint/.cache_*"]],
  ["eslint --cache --cache-location .cache/lint .", [".cache/lint"]],
  ["eslint --cache --cache-location old/file .", ["old/file"]],
  ["eslint --cache --cache-location shared-cache .", ["shared-cache/.cache_*"]],
  ["eslint --cache-strategy content .", undefined],
])("%s starts without %j after a change", async ([lint, remove]) => {
  const { tasks } = await plan({ ...scripts({ lint }), "old/file": "", "shared-cache/a": "" });
  expect(tasks.lint.rebuild?.remove).toEqual(remove);
});
