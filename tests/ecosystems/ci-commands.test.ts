import { describe, expect, test } from "vitest";
import { project } from "../support/project.ts";
import { plan, scripts, workflow } from "./plan.ts";

const CRATE = { "Cargo.toml": '[package]\nname = "a"', "Cargo.lock": "" };
const PYTHON = { "pyproject.toml": "[tool.pytest.ini_options]", "tests/test_a.py": "" };
const PYTEST = "test: python3 -m pytest";

describe("a command is read as CI would run it", () => {
  test("with the plain values of its variables", async () => {
    const env = { FLAGS: "--all-features", TZ: "UTC", SECRET: "x" };
    const step = "export RUSTFLAGS=-Dwarnings\ncd $GITHUB_WORKSPACE/a\ncargo test $FLAGS";
    const { tasks } = await plan({
      "a/Cargo.toml": CRATE["Cargo.toml"],
      "a/Cargo.lock": "",
      ...workflow([step], { env }),
    });
    expect(Object.values(tasks)).toMatchObject([{ argv: ["cargo", "test", "--all-features"] }]);
    expect(tasks["a:test"].setEnv).toEqual({ TZ: "UTC", RUSTFLAGS: "-Dwarnings" });
  });

  test.each([
    ["startsWith(matrix.os, 'windows')", false],
    ["!contains(matrix.os, 'ubuntu')", false],
    ["github.event_name == 'schedule'", false],
    ["!startsWith(matrix.os, 'windows')", true],
    ["!startsWith(github.ref, 'refs/tags')", true],
    ["!cancelled()", true],
  ])("if %s: %s", async (condition, runs) => {
    const job = { strategy: { matrix: { os: ["ubuntu-latest"] } } };
    const { tasks } = await plan({
      ...CRATE,
      ...workflow([{ run: "cargo clippy", if: condition }], job),
    });
    expect("clippy" in tasks).toBe(runs);
  });

  test("on the stable toolchain until the job switches", async () => {
    const steps = ["cargo clippy", "rustup default nightly", "cargo test --all-features"];
    const { commands } = await plan({ ...CRATE, ...workflow(steps) });
    expect(commands).toEqual(["clippy: cargo clippy", "test: cargo test"]);
  });

  test.each([
    ["pom.xml", "mvn -f sub/pom.xml verify", "mvn -B verify"],
    ["Cargo.toml", "cargo test --manifest-path=sub/Cargo.toml --release", "cargo test --release"],
    ["go.mod", "go -C sub test -race ./...", "go test -v -count=1 -race ./..."],
  ])("in the folder of the %s that it names", async (manifest, step, command) => {
    const files = { [`sub/${manifest}`]: "", "sub/Cargo.lock": "", ...workflow([step]) };
    expect((await plan(files)).commands).toEqual([`sub:test: ${command}`]);
  });
});

describe("what would be red in a sound project is only listed", () => {
  test.each([
    ["uvx ruff format", /rewrites files/],
    ["uv build", /builds a package/],
    ["npx stryker run", /mutations/],
  ])("%s", async (step, reason) => {
    const { commands, skipped } = await plan({ ...PYTHON, ...workflow([step]) });
    expect([commands, skipped]).toMatchObject([
      [PYTEST],
      [{ reason: expect.stringMatching(reason) }],
    ]);
  });

  test("a configured tool that CI lets fail", async () => {
    const files = { ...PYTHON, "mypy.ini": "[mypy]", ...workflow(["mypy . || true"]) };
    expect((await plan(files)).commands).toEqual([PYTEST]);
  });

  test("a second way to start the tests that CI runs", async () => {
    const Makefile = ".PHONY: test\ntest:\n\t~/envs/a/bin/python -m unittest\n";
    const { commands, reasons } = await plan(
      { ...PYTHON, Makefile, ...workflow(["pytest"]) },
      { programs: ["../bin/pytest"] },
    );
    expect([commands, reasons.test]).toEqual([[PYTEST], "CI does that with another command"]);
  });

  test("but not the tests of another language", async () => {
    const files = { ...PYTHON, ...scripts({ test: "mocha" }), ...workflow(["pytest"]) };
    expect((await plan(files)).commands).toHaveLength(2);
  });
});

test("flake8 stays out of the virtual environment, and of what its settings exclude", async () => {
  const settings = { ".flake8": "[flake8]\nextend-exclude =\n  old,\n  gen\n" };
  const { tasks } = await plan(
    { ...PYTHON, ...settings, ...workflow(["flake8 . --count"]) },
    { programs: ["../bin/flake8"] },
  );
  expect(tasks.flake8.argv.at(-1)).toBe("--extend-exclude=old,gen,.venv,venv");
});

test("pre-commit's tools get the files that their hooks would", async () => {
  const hooks = [{ id: "black" }, { id: "mypy", files: "^src/", args: ["--strict"] }];
  const { commands } = await plan({
    ...PYTHON,
    "src/a.py": "",
    "tests/data/bad.py": "",
    ".pre-commit-config.yaml": JSON.stringify({
      exclude: "(?x)^( tests/data )",
      repos: [{ hooks }],
    }),
  });
  expect(commands).toEqual([
    "black: black --check src tests/test_a.py",
    "mypy: mypy src --strict",
    PYTEST,
  ]);
});

test("a target that differs only by its variables is not called the same", async () => {
  const Makefile = ".PHONY: test strict\ntest:\n\t./t\nstrict:\n\t$(MAKE) test STRICT=1\n";
  const { reasons } = await plan({ Makefile, ...workflow(["make test", "make strict"]) });
  expect(reasons.strict).toBe("test does the same, but with other settings");
});

test('gofmt is a check where CI reads what "go fmt" prints', async () => {
  const { tasks } = await plan({ "go.mod": "", ...workflow(["files=$(go fmt ./...)"]) });
  expect(tasks.gofmt.argv).toEqual(["gofmt", "-l", "."]);
});

describe("CMake and Meson", () => {
  test("get the options with which CI builds the tests and forbids warnings", async () => {
    const { tasks } = await plan({
      "CMakeLists.txt": "if(ENABLE_TESTS)\nenable_testing()\nendif()\nif(WIN32)\nendif()",
      ...workflow(["cmake -B b '-DCMAKE_C_FLAGS=-Wall -Werror'"]),
    });
    expect(tasks.configure.argv.slice(5)).toEqual([
      "-DENABLE_TESTS=ON",
      "-DCMAKE_C_FLAGS=-Wall -Werror",
    ]);
    const meson = await plan({ "meson.build": "", ...workflow(["meson setup b --werror"]) });
    expect(meson.tasks.configure.argv.at(-1)).toBe("-Dwerror=true");
  });

  test("a library of headers is tested by the programs that CI builds and starts", async () => {
    const { tasks } = await plan({
      "a.h": "",
      "test/CMakeLists.txt": "project(a)\nadd_executable(a_test main.c)",
      ...workflow([
        "cmake -S test -B out",
        "cmake --build out",
        "cd out\nif [ -d Debug ]; then cd Debug; fi\n./a_test",
      ]),
    });
    expect(tasks["test:a_test"]).toMatchObject({
      argv: ["./build-checkpoint/a_test"],
      needs: ["test:build"],
    });
    expect(tasks["test:build"].files).toBeUndefined();
  });
});

test.each(["-I..", "-I../include", "-I$(HERE)/.."])(
  "a subproject that compiles with %s rests on every file",
  async (flag) => {
    const files = { "include/a.h": "", "c/Makefile": `test:\n\tcc ${flag} t.c\n` };
    expect((await plan(files)).tasks["c:test"].files).toBeUndefined();
  },
);

test("a build that neither CI nor a check uses is only listed", async () => {
  const files = { ...scripts({ build: "webpack", test: "mocha" }), ...workflow(["npm test"]) };
  const { commands, reasons } = await plan(files);
  expect([commands, reasons]).toEqual([["test: npm run test"], { build: "CI does not run it" }]);
});

test("one version of Python stands for all, and tox on Windows is not listed beside Linux", async () => {
  const matrix = { os: ["ubuntu-latest"], include: [{ os: "windows-latest" }] };
  const { commands, skipped } = await plan({
    "tox.ini":
      "[testenv]\ncommands =\n  mypy --python-version=3.13 a\n  mypy --python-version=3.9 a",
    ...workflow(["tox"], { "runs-on": `\${{ matrix.os }}`, strategy: { matrix } }),
  });
  expect(commands).toEqual(["mypy: mypy --python-version=3.13 a"]);
  expect(skipped).toMatchObject([{ reason: "mypy does the same, but with other settings" }]);
});

test("tests that nothing would run are named", async () => {
  const { reasons } = await plan({
    "rust/Cargo.toml": "",
    "rust/tests/a_test.py": "",
    "python/tests.py": "",
    "vendor/b/test.c": "",
  });
  expect(reasons).toEqual({ "python/tests.py": "nothing says how to run the tests there" });
});

test("Python's tests need the extension modules that are compiled in place", async () => {
  const files = { ...PYTHON, "setup.py": 'setup(ext_modules=[Extension("a._b", ["a/b.c"])])' };
  const { tasks } = await plan({ ...files, "a/_b.cpython-312-x86_64-linux-gnu.so": "" });
  expect(tasks.test.needs).toEqual(["build_ext"]);
  const inCi = await plan({ ...files, ...workflow(["MUST=1 python setup.py build_ext -i"]) });
  expect(inCi.tasks.build_ext.setEnv).toEqual({ MUST: "1" });
  expect(tasks.build_ext.rebuild.remove).toEqual(tasks.build_ext.outputs);
  expect((await plan(files)).reasons["the extension modules of setup.py"]).toMatch(/old build/);
});

test("the workflow that init writes does not rely on a lockfile that git ignores", async () => {
  const ignored = { "package-lock.json": "{}", ".gitignore": "package-lock.json\n" };
  const p = project({ files: { ...scripts({ test: "mocha" }), ...ignored }, git: true });
  await p.ok("init", "--ci", "github");
  expect(p.read(".github/workflows/checkpoint.yml")).toContain("npm install --no-package-lock");
});

test("a variable that only names the job's toolchain makes no further task", async () => {
  const toolchain = `\${{ matrix.rust }}`;
  const steps = [
    { uses: "dtolnay/rust-toolchain@master", with: { toolchain } },
    { run: "cargo test", env: { CHANNEL: toolchain, SLOW: "1" } },
  ];
  const job = { strategy: { matrix: { rust: ["beta", "stable"] } } };
  const { tasks } = await plan({ ...CRATE, ...workflow(steps, job) });
  expect(Object.values(tasks).map(({ setEnv }) => setEnv)).toEqual([{ SLOW: "1" }]);
});

test.each([
  ["$(call SPLINT)", /splint is not installed/],
  ["$(shell which splint) a.c", /CI does not run it/],
])("a lint target of %s that CI does not run is only listed", async (recipe, reason) => {
  const Makefile = `SPLINT = splint a.c\ntest:\n\t./t\nlint:\n\t${recipe}\n`;
  expect((await plan({ Makefile, ...workflow(["make test"]) })).reasons.lint).toMatch(reason);
});

test("the only Makefile of a C library may be that of its tests", async () => {
  const { commands } = await plan({ "a.h": "", "test/makefile": "test:\n\tcc t.c && ./a.out\n" });
  expect(commands).toEqual(["test:test: make test"]);
});

test("Deno's tasks are followed, and replace its usual command", async () => {
  const tasks = {
    test: "deno test -A",
    check: { dependencies: ["dev"] },
    dev: "deno run --watch a",
  };
  const files = { "deno.jsonc": `// tasks\n${JSON.stringify({ tasks })}`, "a_test.ts": "" };
  const options = { programs: ["../bin/deno"] };
  expect((await plan(files, options)).commands).toEqual(["test: deno task test"]);
  expect((await plan({ ...files, "deno.jsonc": "{}" }, options)).commands).toEqual([
    "test: deno test",
  ]);
});

test("a script that repeats CI's linter and varies its tests is only listed", async () => {
  const table = { lint: "eslint .", test: "npm run lint && vitest run --typecheck" };
  const files = { ...scripts(table), ...workflow(["npm run lint", "npm exec vitest run"]) };
  const { reasons } = await plan(files, { programs: ["../bin/vitest"] });
  expect(reasons.test).toBe("CI does that with another command");
});

test.each([
  ["1.0.0", ["fetch"]],
  ["1.1.0", undefined],
])("with %s in Cargo.lock, the tests of 1.1.0 need %j", async (version, needs) => {
  const { tasks } = await plan({
    "Cargo.toml": '[package]\nname = "a"\nversion = "1.1.0"',
    "Cargo.lock": `[[package]]\nname = "a"\nversion = "${version}"`,
  });
  expect(tasks.test.needs).toEqual(needs);
});

test("tests of code that reads CI get it, as they do there", async () => {
  const files = { ...scripts({ test: "mocha" }), ...workflow(["npm test"]) };
  const { tasks } = await plan({ ...files, "index.js": "if (process.env.CI) color();" });
  expect(tasks.test.setEnv).toEqual({ CI: "true" });
});

test("a module's name may be attached to -m", async () => {
  const { commands } = await plan({ "a.py": "", ...workflow(["python3 -munittest"]) });
  expect(commands).toEqual(["test: python3 -m unittest"]);
});
