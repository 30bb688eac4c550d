/**
 * Abridged output of each runner on a toy project: its counts, its failures, and the tests that it
 * names, each as "outcome file: name".
 */
export const NAMED_TRANSCRIPTS = {
  AVA: {
    counts: { passed: 2, failed: 1, errored: 1, skipped: 2 },
    failures: { "a › throws": "Error thrown in test" },
    tests: [
      "skipped a > later",
      "skipped a > soon",
      "passed a > adds",
      "passed a > known",
      "failed a > throws",
    ],
    output: `
  - [skip] a › later
  - [todo] a › soon
  ✔ a › adds (115ms)
    ℹ hi
  ✔ [expected fail] a › known
  ✘ [fail]: a › throws Error thrown in test
  ✘ b.test.mjs exited with a non-zero exit code: 1
  ─

  a › throws

  Error thrown in test:
  ─

  1 test failed
  1 known failure
  1 test skipped
  1 test todo
  1 uncaught exception`,
  },
  "AVA, passing": {
    counts: { passed: 1 },
    tests: ["passed adds"],
    output: "  ✔ adds\n  ─\n\n  1 test passed",
  },
  "node-tap": {
    counts: { passed: 1, failed: 1, skipped: 2 },
    failures: { totals: "" },
    tests: [
      "passed a.mjs: cart > adds",
      "failed a.mjs: cart > totals",
      "skipped a.mjs: cart > later",
      "skipped a.mjs: cart > soon",
    ],
    output: `
TAP version 14
1..1
# Subtest: a.mjs
    # Subtest: cart
        ok 1 - adds
        not ok 2 - totals
        ok 3 - later # SKIP
        ok 4 - soon # TODO
        1..4
    not ok 1 - cart # time=106.598ms
    1..1
    # time=169.279ms
not ok 1 - a.mjs # time=169.279ms
# { total: 4, pass: 1, fail: 1, todo: 1, skip: 1 }
# time=4608.404ms`,
  },
  "node-tap 16": {
    counts: { passed: 1 },
    tests: ["passed a.js: adds"],
    output:
      "TAP version 13\nok 1 - a.js # time=9ms {\n    ok 1 - adds\n    1..1\n}\n\n1..1\n# time=40.1ms",
  },
  bun: {
    counts: { passed: 1, failed: 1, skipped: 2 },
    failures: { "cart > totals": "error: unequal" },
    tests: [
      "passed a.test.ts: cart > adds",
      "failed a.test.ts: cart > totals",
      "skipped a.test.ts: later",
      "skipped a.test.ts: soon",
    ],
    output: `
bun test v1.4.5 (a7733435c)

a.test.ts:
(pass) cart > adds [0.06ms]
error: unequal
(fail) cart > totals [10.21ms]
(skip) later
(todo) soon

1 tests skipped:
(skip) later

 1 pass
 1 skip
 1 todo
 1 fail
 1 expect() calls
Ran 4 tests across 1 file. [174.00ms]`,
  },
  Deno: {
    counts: { passed: 1, failed: 1, skipped: 2 },
    failures: { "cart > one": "Error: no" },
    tests: [
      "passed a_test.ts: adds",
      "skipped a_test.ts: later",
      "failed a_test.ts: cart > one",
      "skipped a_test.ts: cart > two",
      "failed a_test.ts: cart",
    ],
    output: `
running 3 tests from ./a_test.ts
adds ...
------- output -------
hi
----- output end -----
adds ... ok (144ms)
later ... ignored (0ms)
cart ...
  one ... FAILED (1ms)
  two ... ignored (0ms)
cart ... FAILED (due to 1 failed step) (11ms)

cart ... one => ./a_test.ts:4:92
error: Error: no

FAILED | 1 passed | 1 failed (1 step) | 1 ignored (1 step) (669ms)`,
  },
  Playwright: {
    counts: { passed: 2, failed: 1, skipped: 1 },
    failures: { "a.spec.js > [web] > totals": "Error: unequal" },
    tests: [
      "failed a.spec.js: [web] > totals",
      "skipped a.spec.js: [web] > later",
      "flaky a.spec.js: [web] > waits",
      "passed a.spec.js: [web] > known",
    ],
    output: `
Running 4 tests using 1 worker

  ✘  1 [web] › a.spec.js:2:47 › totals (36ms)
  ✘  2 [web] › a.spec.js:2:47 › totals (retry #1) (18ms)
  -  3 [web] › a.spec.js:3:1 › later
  ✘  4 [web] › a.spec.js:4:1 › waits (31ms)
  ✓  5 [web] › a.spec.js:4:1 › waits (retry #1) (17ms)
  ✘  6 [web] › a.spec.js:5:1 › known (47ms)

  1) [web] › a.spec.js:2:47 › totals ──────

    Error: unequal

  2) [web] › a.spec.js:4:1 › waits ──────

    Error: slow

  1 failed
    [web] › a.spec.js:2:47 › totals ──────
  1 flaky
    [web] › a.spec.js:4:1 › waits ──────
  1 skipped
  1 passed (10.3s)
`,
  },
  nextest: {
    counts: { passed: 2, failed: 1, skipped: 1 },
    failures: { "shop tests::totals": "unequal" },
    tests: ["passed shop: tests::adds", "flaky shop::it: waits", "failed shop: tests::totals"],
    output: `
    Starting 3 tests across 2 binaries (1 test skipped)
        PASS [   0.043s] (1/3) shop tests::adds
  TRY 1 FAIL [   0.407s] (───) shop::it waits
test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.37s
  TRY 2 PASS [   0.051s] (2/3) shop::it waits
        FAIL [   0.486s] (3/3) shop tests::totals
    thread 'tests::totals' (26288) panicked at src/lib.rs:8:66:
    unequal
────────────
     Summary [   1.073s] 3 tests run: 2 passed (1 flaky), 1 failed, 1 skipped
        FAIL [   0.486s] (3/3) shop tests::totals`,
  },
  Meson: {
    counts: { passed: 2, failed: 1, skipped: 1 },
    failures: { "shop:cart / totals one": "exit status 1" },
    tests: [
      "passed shop / adds",
      "failed shop:cart / totals one",
      "skipped shop / later",
      "passed shop / known",
    ],
    output: `
1/4 shop / adds            OK              0.05s
2/4 shop:cart / totals one FAIL            0.03s   exit status 1
3/4 shop / later           SKIP            0.03s   exit status 77
4/4 shop / known           EXPECTEDFAIL    0.02s   exit status 1

Summary of Failures:

2/4 shop:cart / totals one FAIL            0.03s   exit status 1

Ok:                 1
Expected Fail:      1
Fail:               1
Unexpected Pass:    0
Skipped:            1
Timeout:            0`,
  },
  "dotnet test": {
    counts: { passed: 1, failed: 1, skipped: 1 },
    failures: { Totals: "1 is not 2" },
    tests: ["failed Totals", "skipped Later"],
    output: `
Starting test execution, please wait...
  Failed Totals [3 ms]
  Error Message:
   1 is not 2
  Skipped Later [3 ms]

Failed!  - Failed:     1, Passed:     1, Skipped:     1, Total:     3, Duration: 6 ms - Shop.dll (net10.0)`,
  },
  "dotnet test, verbose": {
    counts: { passed: 1 },
    tests: ["passed Shop.Cart.Adds(a: 1)"],
    output: `
Starting test execution, please wait...
  Passed Shop.Cart.Adds(a: 1) [< 1 ms]

Test Run Successful.
Total tests: 1
     Passed: 1
 Total time: 1.7512 Seconds`,
  },
  "dotnet test, with Microsoft.Testing.Platform": {
    counts: { passed: 2, skipped: 1 },
    tests: [],
    output:
      "Test run summary: Passed!\n  total: 3\n  failed: 0\n  succeeded: 2\n  skipped: 1\n  duration: 1s",
  },
  "node:test, with a skipped describe": {
    counts: { passed: 2, skipped: 1 },
    tests: ["skipped off", "passed cart > adds"],
    output: `
﹣ off (0.16ms) # SKIP
▶ cart
  ✔ adds (0.44ms)
✔ cart (1.9ms)
ℹ tests 2
ℹ pass 2
ℹ skipped 0
ℹ duration_ms 100.3`,
  },
  "Jest --verbose": {
    counts: { passed: 2, skipped: 3 },
    tests: [
      "passed a.test.js: top",
      "skipped a.test.js: soon",
      "skipped a.test.js: cart > later",
      "passed a.test.js: cart > deep > x (1)",
    ],
    output: `
PASS a.test.js (5.2 s)
  ✓ top (1 ms)
  ✎ todo soon
  cart
    ○ skipped later
    deep
      ✓ x (1) (63 ms)

  console.log
    ✓ printed

Test Suites: 1 skipped, 1 passed, 1 of 2 total
Tests:       2 skipped, 1 todo, 2 passed, 5 total`,
  },
  "Mocha, with noise": {
    counts: { passed: 3, failed: 2, skipped: 1 },
    failures: { "cart > totals": "Error: no", 'hooked > "before all" hook for "y"': "Error: h" },
    tests: [
      "passed top",
      "passed cart > adds",
      "failed cart > totals",
      "skipped cart > later",
      "passed cart > deep > x",
    ],
    output: `

  ✔ top
  cart
{
  time: 1700000000
}
  - a printed item
    ✔ adds
    1) totals
    - later
    deep
Error: logged
    at Context.<anonymous> (a.js:1:2)
      ✔ x (62ms)

  hooked
    2) "before all" hook for "y"

  3 passing (78ms)
  1 pending
  2 failing

  1) cart
       totals:
     Error: no

  2) hooked
       "before all" hook for "y":
     Error: h`,
  },
  "pytest -v": {
    counts: { passed: 2, failed: 1, errored: 1, skipped: 1 },
    failures: { "test_b.py::test_end": "assert 0" },
    tests: [
      "skipped test_a.py: T > test_skip",
      "flaky test_b.py: test_waits",
      "passed test_b.py: test_p[c::d]",
      "failed test_b.py: test_end",
    ],
    output: `
test_a.py::T::test_skip SKIPPED (why)                                    [ 33%]
test_b.py::test_waits RERUN                                              [ 75%]
test_b.py::test_waits PASSED                                             [ 75%]
[gw1] [ 91%] PASSED test_b.py::test_p[c::d]
test_b.py::test_end FAILED                                               [100%]
test_b.py::test_end ERROR                                                [100%]
FAILED test_b.py::test_end - assert 0
ERROR test_b.py::test_end - Exception: teardown
= 1 failed, 2 passed, 1 skipped, 1 error, 1 rerun in 0.11s =`,
  },
  "unittest -v, with skipped subtests": {
    counts: { passed: 2, skipped: 3 },
    tests: [
      "passed test_a.py: T > test_doc",
      "skipped test_a.py: T > test_skip",
      "passed test_a.py: T > test_sub",
    ],
    output: `
test_doc (test_a.T.test_doc)
Has a docstring. ... noise
ok
test_skip (test_a.T.test_skip) ... skipped 'why'
test_sub (test_a.T.test_sub) ...
  test_sub (test_a.T.test_sub) (i=1) ... skipped 'sub'
  test_sub (test_a.T.test_sub) (i=2) ... skipped 'sub'

----------------------------------------------------------------------
Ran 3 tests in 0.002s

OK (skipped=3)`,
  },
  "unittest, with skipped subtests": {
    counts: { passed: 1, skipped: 3 },
    tests: [],
    output: ".sss\n------\nRan 2 tests in 0.002s\n\nOK (skipped=3)",
  },
  "Cargo, with doc tests": {
    counts: { passed: 4, skipped: 1 },
    tests: [
      "skipped shop: tests::later",
      "passed shop: tests::panics",
      "passed tests/it.rs: adds",
      "passed tests/it.rs: prints",
      "passed src/lib.rs: f (doc test)",
    ],
    output: `
     Running unittests src/lib.rs (target/debug/deps/shop-507999230d6984fa)
test tests::later ... ignored, slow
test tests::panics - should panic ... ok
test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.39s
     Running tests/it.rs (target/debug/deps/it-d6c00e1614d165e9)
test adds ... ok
test prints ... hello
ok
test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.31s
   Doc-tests shop
test src/lib.rs - f (line 4) - compile ... ok
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.43s`,
  },
  "Go, with a parent that skips after a subtest": {
    counts: { passed: 2, skipped: 1 },
    tests: ["passed shop: TestLate/a", "skipped shop: TestLate", "passed shop/sub: TestOk"],
    output: `
--- SKIP: TestLate (0.00s)
    --- PASS: TestLate/a (0.00s)
ok  \tshop\t0.006s
--- PASS: TestOk (0.00s)
ok  \tshop/sub\t0.009s`,
  },
  "CTest, repeating": {
    counts: { passed: 2, skipped: 1 },
    tests: ["passed adds one", "skipped off", "flaky waits"],
    output: `
1/3 Test #1: adds one .........................   Passed    0.01 sec
2/3 Test #2: off ..............................***Not Run (Disabled)   0.00 sec
3/3 Test #3: waits ............................***Failed    0.01 sec
    Test #3: waits ............................   Passed    0.01 sec

100% tests passed, 0 tests failed out of 2

The following tests did not run:
\t  2 - off (Disabled)`,
  },
};
