import { expect, test } from "vitest";
import { errorLinesIn } from "../../src/capture/error-lines.ts";
import { project, sh } from "../support/project.ts";

test.each([
  [
    "tsc",
    "> shop@1.0.0 types\n> tsc\n\na.ts(1,7): error TS2322: Type 'string' is not 'number'.\nnpm error code 2",
    ["a.ts(1,7): error TS2322: Type 'string' is not 'number'."],
  ],
  [
    "gcc",
    "cc -c a.c\na.c:1:5: warning: unused\na.c:3:1: error: expected ';'\n    3 | }\n      | ^\nmake: *** [Makefile:2: a.o] Error 1",
    ["a.c:3:1: error: expected ';'"],
  ],
  [
    "rustc",
    "   Compiling shop\nwarning: unused\n --> src/a.rs:1:1\nerror[E0308]: mismatched types\n --> src/lib.rs:2:5\n  |\nerror: could not compile `shop`",
    ["error[E0308]: mismatched types", "--> src/lib.rs:2:5"],
  ],
  [
    "Go",
    "=== RUN TestA\n    a_test.go:4: logged\n# shop\n./a.go:3:2: undefined: x\nFAIL\tshop [build failed]",
    ["./a.go:3:2: undefined: x"],
  ],
  [
    "Maven",
    "[INFO] Building\n[ERROR] /p/A.java:[3,4] cannot find symbol\n[ERROR] -> [Help 1]",
    ["[ERROR] /p/A.java:[3,4] cannot find symbol"],
  ],
  [
    "Python",
    "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    import x\nModuleNotFoundError: No module named 'x'",
    ['File "a.py", line 1, in <module>', "ModuleNotFoundError: No module named 'x'"],
  ],
  [
    "a test runner",
    '   FAIL  cart  "rounds"\n    unequal\n\n  Total: 2\n  Passed: 1\n  Duration: 5ms',
    ['FAIL cart "rounds"'],
  ],
  [
    "ESLint",
    "/p/a.js\n  1:7  error  'x' is unused  no-unused-vars\n\n✖ 1 problem",
    ["/p/a.js", "1:7 error 'x' is unused no-unused-vars"],
  ],
  [
    "Ruff",
    "F401 `os` imported but unused\n --> a.py:1:8\n  |\n1 | import os\nFound 1 error.",
    ["F401 `os` imported but unused", "--> a.py:1:8"],
  ],
  [
    "a missing program",
    "> shop@1.0.0 test\n> vitest\n\nsh: 1: vitest: not found",
    ["sh: 1: vitest: not found"],
  ],
  [
    "anything else",
    "one\ntwo\nthree\nfour\n ELIFECYCLE  Command failed.",
    ["two", "three", "four"],
  ],
])("%s", (_, output, lines) => {
  expect(errorLinesIn(output)).toEqual(lines);
});

test("they show wherever the failure does, masked, however much follows them", async () => {
  const script = 'echo "a.c:3:1: error: no $API_TOKEN"; seq 100000; exit 2';
  const p = project({ tasks: { build: sh(script) } });
  p.env.API_TOKEN = "made-up-secret";
  const line = "a.c:3:1: error: no ***";

  const run = await p.cli("run", "--quiet");
  const reports = ["md", "html", "junit"].map((format) => p.cli("report", "--format", format));
  const hook = p.cli("hook", "claude", "stop", {
    input: JSON.stringify({ cwd: p.root, session_id: "a" }),
  });

  expect(p.record("build").errorLines).toEqual([line]);
  for (const { stdout } of [run, ...(await Promise.all([p.cli("status"), hook, ...reports]))]) {
    expect(stdout).toContain(line);
  }
});

test("a failing test speaks for itself", async () => {
  const argv = sh("echo 'Error: logged'; echo 1..1; echo not ok 1 adds; exit 1");
  const p = project({ tasks: { test: { argv, expect: { tap: true } } } });

  await p.cli("run");

  expect(p.record("test")).toMatchObject({ failures: [{ name: "adds" }] });
  expect(p.record("test").errorLines).toBeUndefined();
});
