import { describe, expect, test } from "vitest";
import { plan, scripts, workflow } from "./plan.ts";

const CRATE = { "Cargo.toml": '[package]\nname = "a"', "Cargo.lock": "" };
const MODULE = { "go.mod": "", "a_test.go": "" };

describe("GitHub's workflows", () => {
  test("a script that CI runs is a check, whatever its name", async () => {
    const { commands, reasons } = await plan({
      ...scripts({ deps: "node deps.js", test: "mocha", "test:e2e": "node e2e.js", misc: "x" }),
      ...workflow(["npm ci", "npm test && npm run deps", { uses: "some/scanner@v1" }]),
    });
    expect(commands).toEqual(["deps: npm run deps", "test: npm run test"]);
    expect(reasons).toEqual({
      "test:e2e": "CI does not run it",
      misc: "neither its name nor CI marks it as a check",
      "some/scanner": "it is an action, which only CI can run",
    });
  });

  test("so is one that another repository's workflow is told to run", async () => {
    const job = { uses: "o/r/.github/workflows/run.yml@v1", with: { commands: '["deps"]' } };
    const { commands } = await plan({ ...scripts({ deps: "x" }), ...workflow([], job) });
    expect(commands).toEqual(["deps: npm run deps"]);
  });

  test("each job of a matrix counts, with the variables that its programs read", async () => {
    const matrix = { flags: ["", "--all-features"], os: ["ubuntu-latest", "windows-latest"] };
    const { commands, tasks, skipped } = await plan({
      ...CRATE,
      ...workflow([`cargo test \${{ matrix.flags }}`], {
        "runs-on": `\${{ matrix.os }}`,
        strategy: { matrix },
        env: { RUSTFLAGS: "-Dwarnings", TOKEN: "x" },
      }),
    });
    expect(commands).toEqual(["test: cargo test", "test:all-features: cargo test --all-features"]);
    expect([tasks.test.setEnv, skipped]).toEqual([{ RUSTFLAGS: "-Dwarnings" }, []]);
  });

  test.each([
    [["cargo clippy"], { "runs-on": "windows-latest" }, /on windows only/],
    [["cargo clippy"], { "continue-on-error": true }, /lets it fail/],
    [["cargo clippy"], { services: { db: {} } }, /needs services/],
    [["cargo clippy"], { name: "Deploy" }, /"deploy"/],
    [[{ uses: "dtolnay/rust-toolchain@nightly" }, "cargo clippy"], {}, /nightly/],
    [["cargo clippy --target wasm32-unknown-unknown"], {}, /another platform/],
    [[`cargo clippy \${{ secrets.FLAGS }}`], {}, /values that only CI has/],
    [["if [ -f x ]; then\n  cargo clippy\nfi"], {}, /needs a shell/],
    [["cargo clippy || true"], {}, /lets it fail/],
    [["[ -f x ] && cargo clippy"], {}, /needs a shell/],
    [["cargo clippy --exit-zero"], {}, /cannot fail/],
    [[{ run: "import os", shell: "python" }], {}, /inside the workflow/],
    [["cargo nextest run"], {}, /cargo nextest is not installed/],
    [["cargo bench"], {}, /benchmark/],
    [["cargo publish"], {}, /publishes/],
    [["./mystery --now"], {}, /not known to be a check/],
  ])("%j in a job with %j is only listed", async (steps, job, reason) => {
    const { commands, skipped } = await plan({ ...CRATE, ...workflow(steps, job) });
    expect(commands).toEqual(["test: cargo test"]);
    expect(skipped).toMatchObject([{ reason: expect.stringMatching(reason) }]);
  });

  test("a workflow for tags is only listed, and one that cannot be read is a warning", async () => {
    const { commands, reasons, warnings } = await plan({
      ...CRATE,
      ...workflow(["cargo clippy"], {}, { push: { tags: ["v*"] } }),
      ".github/workflows/broken.yml": "jobs: [",
    });
    expect([commands, Object.keys(reasons)]).toEqual([["test: cargo test"], ["ci.yml"]]);
    expect(warnings).toEqual([expect.stringContaining("broken.yml could not be read")]);
  });

  test("gofmt inside a shell test fails by what it prints", async () => {
    const { tasks } = await plan({ ...MODULE, ...workflow(['test -z "$(gofmt -s -l .)"']) });
    expect(tasks.gofmt).toMatchObject({
      argv: ["gofmt", "-l", "-s", "."],
      expect: { forbid: [".go"] },
    });
  });
});

test("GitLab's jobs are read with what they extend and include", async () => {
  const { commands, reasons } = await plan({
    ...CRATE,
    ".gitlab-ci.yml":
      "include: /ci/more.yml\n.lint:\n  script: [cargo clippy]\nlint:\n  extends: .lint\nship:\n  environment: live\n  script: cargo build\n",
    "ci/more.yml": "unit:\n  script:\n    - cargo test --all-features\n",
  });
  expect(commands).toEqual(["clippy: cargo clippy", "test: cargo test --all-features"]);
  expect(reasons).toEqual({ ship: "it deploys" });
});

test.each([
  [
    { ...MODULE, Makefile: ".PHONY: test\ntest:\n\tgo test -race ./..." },
    ["vet: go vet ./...", "test: make test"],
  ],
  [
    { ...CRATE, justfile: "f := '--all-features'\ntest *args:\n  cargo test {{f}} {{args}}\n" },
    ["test: just test"],
  ],
  [
    {
      ...CRATE,
      "Taskfile.yml":
        "tasks:\n  check: { deps: [lint, test] }\n  lint: cargo clippy\n  test: cargo test",
    },
    ["lint: task --force lint", "test: task --force test"],
  ],
  [
    { ...MODULE, ...workflow(["go test ./...", "go test -race -coverprofile=c.out ./..."]) },
    ["test: go test -v -count=1 -race ./..."],
  ],
  [
    { "pom.xml": "", ...workflow(["mvn -B clean install -Pstrict"]) },
    ["test: mvn -B verify -Pstrict"],
  ],
])("the project's own command replaces the default: %j", async (files, commands) => {
  expect((await plan(files)).commands).toEqual(commands);
});

describe("Python", () => {
  const programs = ["python", "pytest", "mypy"].map((name) => `.venv/bin/${name}`);
  const checks = async (files) =>
    (await plan({ "tests/test_a.py": "def test_a(): pass", ...files }, { programs })).commands;

  test.each([
    {
      "tox.ini":
        "[tox]\nenvlist = py{311,312}, typing\n[testenv]\ncommands = pytest -W error {posargs}\n[testenv:typing]\ncommands =\n  mypy --strict a\n[testenv:release]\ncommands = twine upload",
    },
    {
      "pyproject.toml":
        '[tool.tox.env_run_base]\ncommands = [["pytest", "-W", "error", { replace = "posargs" }]]\n[tool.tox.env.typing]\ncommands = [["mypy", "--strict", "a"]]',
    },
    {
      "noxfile.py":
        '@nox.session(python=["3.12"])\ndef tests(session):\n    session.install(".")\n    session.run("pytest", "-W", "error", *session.posargs)\n\n@nox.session\ndef typing(session):\n    session.run("mypy", "--strict", "a")\n',
    },
    { Makefile: ".PHONY: test typecheck\ntest:\n\tpytest -W error\ntypecheck:\n\tmypy --strict a" },
  ])("the commands of %j run in the project's environment", async (files) => {
    expect(await checks(files)).toEqual([
      "mypy: .venv/bin/mypy --strict a",
      "test: .venv/bin/python -m pytest -W error",
    ]);
  });

  test("configured tools and pre-commit's hooks only check, and the other hooks are listed", async () => {
    const { commands, reasons } = await plan({
      "pyproject.toml": "[tool.ruff]\nfix = true\n[tool.mypy]\n[tool.pyright]",
      "src/a.py": "",
      ".pre-commit-config.yaml":
        "repos:\n- hooks: [{ id: ruff, args: [--fix] }, { id: black }, { id: check-yaml }]",
    });
    expect(commands).toEqual([
      "black: black --check .",
      "ruff: ruff check . --no-fix",
      "mypy: mypy src",
    ]);
    expect(reasons).toEqual({
      pyright: expect.stringContaining("not installed"),
      "check-yaml": expect.stringContaining("only pre-commit can run"),
    });
  });

  test.each([
    [{ "tests/__init__.py": "" }, "-m unittest"],
    [{}, "-m unittest discover -s tests"],
    [{ "manage.py": "" }, "manage.py test"],
  ])("without pytest, %j gives python %s", async (files, command) => {
    const [found] = await checks({ "tests/test_a.py": "import unittest", ...files });
    expect(found).toBe(`test: .venv/bin/python ${command}`);
  });
});

test.each([
  ["npm --prefix sub run e2e", /would not end/],
  ["cd sub && yarn e2e", /would not end/],
  ["make -C sub test", /deploy/],
  ["sh sub/test.sh", /publishes/],
  ["npm run lint -- --fix", /rewrites files/],
  ["concurrently 'npm:bench*'", /it runs bench/],
  ["just ship", /publishes/],
])("a script that is `%s` is no check", async (command, reason) => {
  const { tasks, reasons } = await plan({
    ...scripts({ "test:more": command, lint: "eslint .", bench: "x" }),
    "sub/package.json": JSON.stringify({ scripts: { e2e: "jest --watch" } }),
    "sub/Makefile": ".PHONY: deploy\ntest: deploy\ndeploy:\n\t./push",
    "sub/test.sh": "npm publish",
    justfile: "ship:\n  cargo publish\n",
  });
  expect([Object.keys(tasks), reasons["test:more"]]).toEqual([
    ["lint"],
    expect.stringMatching(reason),
  ]);
});

test("a test script that uses CI's own CMake build is listed, in a job named for its configuration", async () => {
  const { tasks, reasons, warnings } = await plan({
    "CMakeLists.txt": "",
    ...workflow(["cmake . && make", "python3 scripts/run-tests.py"], { name: "linux-release" }),
  });
  expect(Object.keys(tasks)).toEqual(["configure", "build"]);
  expect(reasons["python scripts/run-tests.py"]).toContain("what CI built");
  expect(warnings).toEqual([expect.stringContaining("None of the checks")]);
});

test.each([
  ["script: (cd ci && ./check.sh)", /^it runs "\(cd ci && \.\/check\.sh\)", but/],
  ["script: [a, skip]\njobs: { include: [{ script: [a, b] }, 1] }", /^it runs "a" and "b", but/],
  ["script: [a, b, c, d, e, f, g, h, i, j, k, l]\nmatrix: 1", /"j" and 2 more, but/],
  ["language: go", /^checks are taken only from/],
  ["script: [", /^checks are taken only from/],
])("what Travis runs is named, and not registered: %s", async (text, reason) => {
  const { tasks, reasons } = await plan({ ...scripts({ test: "jest" }), ".travis.yml": text });
  expect(Object.keys(tasks)).toEqual(["test"]);
  expect(reasons[".travis.yml"]).toMatch(reason);
});
