const json = (value) => JSON.stringify(value, null, 1);

export const GLOBS = [
  "src/**/*.{ts,tsx}",
  "!**/?(*.)+(spec|test).[jt]s?(x)",
  "{a,b{c,d}}/*a*b?/**",
  "app/(shop)/[id]/{1..3}, .env*",
];

export const REGISTRY = json({
  tasks: {
    build: { argv: ["make"], cwd: "app", files: ["src/*.{c,h}"], outputs: ["out"], timeout: "9s" },
    test: { argv: ["t"], needs: ["build"], setEnv: { A: "b" }, expect: { junit: "r/*.xml" } },
  },
  profiles: { quick: ["test"] },
  exclude: ["**/*.o"],
});

export const TAP = `TAP version 14
# Subtest: group
    1..2
    ok 1 - adds \\# one # time=3ms
    not ok 2 - rounds # TODO later
not ok 1 - group
  ---
  error: |-
    unequal
  location: '/p/a.test.js:3:1'
  ...
ok 2 # SKIP no network
1..2
`;

export const JUNIT = `<?xml version="1.0"?>
<testsuites><testsuite name="s" tests="3" failures="1">
<testcase classname="a.B" name="one &amp; two" file="a.py" time="0.1"/>
<testcase name="two"><failure message="no"><![CDATA[at a.js:3]]></failure></testcase>
<testcase name="three"><skipped/><flakyFailure message="x"/></testcase>
</testsuite></testsuites>
`;

export const TRX = `<TestRun><Results>
<UnitTestResult testId="1" testName="A.adds" outcome="Passed"/>
<UnitTestResult testId="2" testName="A.rounds" outcome="Failed"><Output><ErrorInfo><Message>no</Message></ErrorInfo></Output></UnitTestResult>
</Results><TestDefinitions><UnitTest id="2"><TestMethod className="A" name="rounds"/></UnitTest></TestDefinitions>
<ResultSummary outcome="Failed"><Counters total="2" passed="1" failed="1"/></ResultSummary></TestRun>
`;

export const SCRIPTS = [
  `cd app && A=1 npm run -s build -- --x="a b" 2>&1 | tee log; sh -c 'pnpm -r --filter ./a test'`,
  `if [ -f x ]; then yarn workspace a lint $(cat y) \`z\`; fi # note\ncat <<END\ntext\nEND\n(run-p "test:*")`,
];

const dependencies = { a: "^1.0.0" };

export const LOCKFILES = {
  npm: json({
    lockfileVersion: 3,
    packages: {
      "": { dependencies, workspaces: ["w"] },
      w: { devDependencies: dependencies },
      "node_modules/w": { link: true, resolved: "w" },
      "node_modules/a": { version: "1.0.0", dependencies },
    },
  }),
  bun: json({
    workspaces: { "": { name: "p", dependencies } },
    packages: { a: ["a@1.0.0", "", { dependencies }, "sha"] },
  }),
  pnpm: `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@s/a':
        specifier: ^1.0.0
        version: 1.0.0(b@2.0.0)
snapshots:
  '@s/a@1.0.0(b@2.0.0)':
    dependencies:
      b: 2.0.0
  b@2.0.0: {}
`,
  yarn: `# yarn lockfile v1
"a@^1.0.0", a@~1:
  version "1.0.0"
  dependencies:
    a "^1.0.0"
`,
  berry: `__metadata:
  version: 8
"a@npm:^1.0.0":
  version: 1.0.0
  resolution: "a@npm:1.0.0"
"p@workspace:.":
  resolution: "p@workspace:."
  dependencies:
    a: "npm:^1.0.0"
`,
  python: `version = 1
[[package]]
name = "p"
version = "0.1"
source = { editable = "." }
dependencies = [
    { name = "a-b", marker = "sys_platform == 'linux'" },
]
[package.dev-dependencies]
dev = [{ name = "a-b" }]
[[package]]
name = "a-b"
version = "1.0"
optional = false
groups = ["main"]
`,
};

/** What `init` reads, by path. */
export const PROJECT_FILES = {
  ".github/workflows/ci.yml": `on: [push]
env: &shared { CI: "1" }
jobs:
  test:
    runs-on: \${{ matrix.os }}
    if: github.ref == 'refs/heads/main' && !cancelled()
    strategy: { matrix: { os: [ubuntu-latest], node: [20, 22], include: [{ task: lint }] } }
    steps:
      - uses: golangci/golangci-lint-action@v6
      - run: npm run \${{ matrix.task }}
        working-directory: .
        env: *shared
      - run: |
          npm ci
          make check && pytest -q tests
`,
  ".gitlab-ci.yml": `.base: &base
  before_script: [npm ci]
test:
  <<: *base
  extends: .base
  script:
    - !reference [.base, before_script]
    - npm test
`,
  "package.json": json({
    main: "dist/a.js",
    exports: { ".": { import: "./dist/a.js" } },
    workspaces: ["packages/*"],
    scripts: {
      build: "tsc -p . --outDir dist",
      lint: "eslint . && prettier --check .",
      test: "npm run lint && cross-env A=1 c8 vitest run --coverage",
    },
  }),
  "tsconfig.json": json({
    extends: "./base.json",
    compilerOptions: { outDir: "dist" },
    include: ["src"],
  }),
  Makefile: `CC ?= cc
BIN = $(OUT)/app
.PHONY: check test
check: test lint
test: $(BIN) a.o \\
  b.o
\t@$(CC) -o $(BIN) a.c && $(MAKE) lint
lint: ; ruff check .
`,
  justfile: `set shell := ["sh", "-c"]\nflags := "-q"\ntest *args: lint\n    pytest {{flags}} {{args}}\nlint:\n    ruff check .\n`,
  "Taskfile.yml": `version: 3\ntasks:\n  test:\n    deps: [lint]\n    cmds:\n      - task: lint\n      - go test ./...\n  lint: go vet ./...\n`,
  "pyproject.toml": `[project]\nname = "p"\n[dependency-groups]\ndev = ["pytest>=8", "mypy"]\n[tool.ruff]\nline-length = 99\n[tool.pytest.ini_options]\naddopts = "--cov=p"\n`,
  "tox.ini": `[tox]\nenvlist = py3{11,12}, lint\n[testenv]\ncommands =\n    pytest {posargs:tests}\n[testenv:lint]\ncommands = flake8 .\n`,
  ".pre-commit-config.yaml": `repos:\n  - repo: local\n    hooks:\n      - id: ruff\n        entry: ruff check\n        args: [--fix]\n`,
  "Cargo.toml": `[package]\nname = "p"\n[workspace]\nmembers = ["a"]\nexclude = ["b"]\n[lints.clippy]\nall = "deny"\n`,
  "CMakeLists.txt": `project(p C) # name\noption(P_TESTS "Build tests" OFF)\nenable_testing()\nadd_test(NAME a COMMAND a)\n`,
  ".gitignore": "/dist/\n*.py[cod]\n!keep/**/a*b\n",
};
