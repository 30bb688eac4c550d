/** Abridged output of each runner on a toy project, with what it should be read as. */
export const TRANSCRIPTS = {
  Vitest: {
    counts: { passed: 3, failed: 1, errored: 2, skipped: 2 },
    failures: { "b.test.js": "Error: no load", "a.test.js > rounds": "Error: unequal: 1 !== 2" },
    output: `
 FAIL  b.test.js [ b.test.js ]
Error: no load
 FAIL  a.test.js > rounds
Error: unequal:

1 !== 2
 Test Files  2 failed (2)
      Tests  1 failed | 2 passed | 1 expected fail | 1 skipped | 1 todo (6)
     Errors  1 error
   Start at  03:43:40`,
  },
  Jest: {
    counts: { passed: 2, failed: 1, errored: 1, skipped: 2 },
    failures: {
      "a.test.js › rounds": "unequal",
      "b.test.js › Test suite failed to run": "no load",
    },
    output: `
FAIL a.test.js (5.2 s)
  ● Console
    console.log
  ● rounds
    unequal
FAIL b.test.js
  ● Test suite failed to run
    no load
Summary of all failing tests
FAIL a.test.js (5.2 s)
  ● rounds
    unequal
Test Suites: 2 failed, 2 total
Tests:       1 failed, 1 skipped, 1 todo, 2 passed, 5 total`,
  },
  uvu: {
    counts: { passed: 1, failed: 2, skipped: 1 },
    failures: { "cart > rounds": "unequal", adds: "no sum" },
    output: `
 cart  • ✘   (1 / 2)
   FAIL  cart  "rounds"
    unequal
✘   (0 / 1)
   FAIL  "adds"
    no sum

  Total:     3
  Passed:    1
  Skipped:   1
  Duration:  5.84ms`,
  },
  Mocha: {
    counts: { passed: 2, failed: 1, skipped: 1 },
    failures: { "cart > rounds": "Error: unequal" },
    output: `
  1) rounds
  2 passing (7ms)
  1 pending
  1 failing

  1) cart
       rounds:
     Error: unequal`,
  },
  "node:test": {
    counts: { passed: 1, failed: 1 },
    failures: { rounds: "Error: unequal" },
    output: `
▶ cart.js
  ✔ adds (1.2ms)
✔ cart.js (5.6ms)
✖ rounds (1.7ms)
✔ sub/empty.test.js (142.9ms)
ℹ tests 3
ℹ suites 1
ℹ pass 2
ℹ fail 1
ℹ duration_ms 357.4
✖ failing tests:
test at a.test.js:1:106
✖ rounds (1.7ms)
  Error: unequal`,
  },
  pytest: {
    counts: { passed: 3, failed: 1, errored: 1, skipped: 2 },
    failures: { "test_a.py::test_rounds": "assert 3 - 2 == 2", "test_b.py": "" },
    output: `
FAILED test_a.py::test_rounds - assert 3 - 2 == 2
ERROR test_b.py
==== 1 failed, 3 passed, 1 skipped, 4 deselected, 1 xfailed, 1 error in 61.11s (0:01:01) ====`,
  },
  "pytest -q": {
    counts: { passed: 2 },
    failures: {},
    output: "..  [100%]\n2 passed, 1 warning, 5 subtests passed in 0.94s",
  },
  unittest: {
    counts: { passed: 4, failed: 1, skipped: 2 },
    failures: { "test_rounds (test_a.T.test_rounds)": "AssertionError: 1 != 2" },
    output: `
======================================================================
FAIL: test_rounds (test_a.T.test_rounds)
----------------------------------------------------------------------
Traceback (most recent call last):
  File "test_a.py", line 5, in test_rounds
AssertionError: 1 != 2
Ran 7 tests in 0.002s

FAILED (failures=1, skipped=1, expected failures=1)`,
  },
  "cargo test": {
    counts: { passed: 2, failed: 1, skipped: 1 },
    failures: { rounds: "unequal" },
    output: `
---- rounds stdout ----
thread 'rounds' (6978) panicked at src/lib.rs:1:41:
unequal
test result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.15s
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 9 filtered out; finished in 0.00s`,
  },
  "go test -v": {
    counts: { passed: 2, failed: 1, errored: 1, skipped: 1 },
    failures: { "TestTable/two": "a_test.go:6: unequal", "toy/c": "[build failed]" },
    output: `
=== RUN   TestTable/two
    a_test.go:6: unequal
--- FAIL: TestTable (0.00s)
    --- PASS: TestTable/one (0.00s)
    --- FAIL: TestTable/two (0.00s)
--- PASS: TestAllSkipped (0.00s)
    --- SKIP: TestAllSkipped/one (0.00s)
FAIL\ttoy/a\t0.007s
no newline--- PASS: TestTotals (0.00s)
ok  \ttoy/b\t0.003s
FAIL\ttoy/c [build failed]`,
  },
  Surefire: {
    counts: { passed: 2, failed: 1, errored: 1, skipped: 1 },
    failures: { "BTest.rounds:1": "expected: <1> but was: <2>", "BTest.err:1": "no db" },
    output: `
[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.05 s -- in ATest
[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1
[ERROR] Failures: 
[ERROR]   BTest.rounds:1 expected: <1> but was: <2>
[ERROR] Errors: 
[ERROR]   BTest.err:1 no db
[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0`,
  },
  CTest: {
    counts: { passed: 1, failed: 2, skipped: 2 },
    failures: { rounds: "Failed", gone: "Not Run" },
    output: `
50% tests passed, 2 tests failed out of 4
The following tests did not run:
\t  3 - off (Disabled)
\t  4 - skips (Skipped)
The following tests FAILED:
\t  2 - rounds (Failed)
\t  5 - gone (Not Run)
Errors while running CTest`,
  },
};
