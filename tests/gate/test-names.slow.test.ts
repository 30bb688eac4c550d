import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeTest } from "../../src/gate/test-names/changes.ts";
import { sinceBase } from "../../src/gate/test-names/compare.ts";
import { project, sh } from "../support/project.ts";

/** "name" passes, "-name" is skipped and "!name" fails. A file comes first, as in "a.js: name". */
function parse(text) {
  const [, mark, file = "", name] = /^([-!]?)(?:(\S+): )?(.*)/.exec(text);
  return { name, file, outcome: { "": "passed", "-": "skipped", "!": "failed" }[mark] };
}

describe("comparing two runs", () => {
  function compare(before, after, unnamed = {}) {
    const none = { passed: 0, skipped: 0 };
    const difference = sinceBase(
      { tests: before.map(parse), unnamed: none },
      { tests: after.map(parse), unnamed: { ...none, ...unnamed } },
      () => true,
    );
    const lists = Object.entries(difference).filter(([, tests]) => tests.length > 0);
    return Object.fromEntries(
      lists.map(([kind, tests]) => [kind, tests.map((one) => describeTest(one))]),
    );
  }

  test.each([
    ["order", ["a", "b"], ["b", "a"], {}],
    [
      "a skip and a filler",
      ["sums"],
      ["-sums", "filler"],
      { skipped: ["sums"], added: ["filler"] },
    ],
    ["a removal and a filler", ["sums"], ["filler"], { removed: ["sums"], added: ["filler"] }],
    ["a fix", ["!sums"], ["sums"], { fixed: ["sums"] }],
    ["a skip that stays or ends", ["-a", "-b"], ["-a", "b"], {}],
    ["duplicates", ["a", "a", "-a"], ["-a", "a", "a"], {}],
    ["one duplicate skipped", ["a", "a"], ["a", "-a"], { skipped: ["a"] }],
    ["one duplicate removed", ["a", "a"], ["a"], { removed: ["a"] }],
    ["a skipped group", ["cart > a", "cart > b"], ["-cart"], { skipped: ["cart > a", "cart > b"] }],
    ["a skipped file", ["a.py: x"], ["-a.py: "], { skipped: ["a.py: x"] }],
    ["a skipped Go parent", ["TestA/b"], ["-TestA"], { skipped: ["TestA/b"] }],
    ["a group that runs again", ["-cart"], ["cart > a"], { added: ["cart > a"] }],
    ["a move", ["a.js: x"], ["b.js: x"], { removed: ["a.js: x (moved to b.js)"] }],
    ["a renamed group", ["cart > x"], ["bag > x"], { removed: ["cart > x (renamed to bag > x)"] }],
    [
      "a rename",
      ["adds an itme"],
      ["adds an item"],
      { removed: ["adds an itme (renamed to adds an item)"] },
    ],
    [
      "a skip under a new name",
      ["adds an item"],
      ["-adds an item 2"],
      { skipped: ["adds an item (renamed to adds an item 2)"] },
    ],
    ["a case of a table", ["f(1000)", "f(2000)"], ["f(1000)"], { removed: ["f(2000)"] }],
    ["a file that only one run names", ["x"], ["a.js: x"], {}],
    ["a secret on one machine", ["uses *** twice"], ["uses postgres twice"], {}],
    [
      "an unstable name, skipped",
      ["on port 4001"],
      ["-on port 4002"],
      { skipped: ["on port 4001"] },
    ],
  ])("%s", (_, before, after, expected) => {
    expect(compare(before, after)).toEqual(expected);
  });

  test.each([
    ["at 2026-01-02T03:04:05.678Z", "at 2026-11-12T13:14:15.001Z"],
    ["at Fri Dec 25 2026 11:34:13 GMT+0000", "at Sat Jan 02 2027 09:00:00 GMT+0000"],
    ["since 1766662453000", "since 1766662999123"],
    ["GET http://127.0.0.1:40123/a", "GET http://127.0.0.1:8081/a"],
    ["TestServe/listens_on_43121", "TestServe/listens_on_51007"],
    ["reads /tmp/pytest-of-a/pytest-3/x.txt", "reads /var/folders/zz/T/tmpab_c/x.txt"],
    [
      "reads C:\\Users\\a\\AppData\\Local\\Temp\\ab\\x",
      "reads C:\\Users\\b\\AppData\\Local\\Temp\\cd\\x",
    ],
    ["id 3e0ba7bc-5efb-bf6e-cac8-9743ddd032bc", "id 98589129-1174-291e-6190-eb6a75dce3f7"],
    ["[1] Cart@1b6d3586", "[1] Cart@4554617c"],
    ["test_x[<Cart at 0x7f3a2c1d9e50>]", "test_x[<Cart at 0x7f11aa00be10>]"],
    ["took 12ms", "took 140ms"],
  ])("%s is the same test as %s", (before, after) => {
    expect(compare([before], [after])).toEqual({});
  });

  test("what the runner counts without naming decides what a missing name means", () => {
    expect(compare(["a", "b"], ["a"], { skipped: 1 })).toEqual({ skipped: ["b"] });
    expect(compare(["a", "b"], ["a"], { passed: 1 })).toEqual({ unnamed: ["b"] });
  });
});

describe("verify --base", () => {
  const BODIES = { passed: "", skipped: "<skipped/>", failed: "<failure/>" };
  const reportOf = (tests) => {
    const cases = tests
      .map(parse)
      .map(
        ({ name, file, outcome }) =>
          `<testcase classname="${file || "a.test.js"}" name="${name}">${BODIES[outcome]}</testcase>`,
      );
    return `<testsuites name="vitest tests">\n${cases.join("\n")}\n</testsuites>\n`;
  };
  const set = (p, ...tests) => p.write("tests.xml", reportOf(tests));
  const runWith = (p, ...tests) => {
    set(p, ...tests);
    return p.cli("run", "test");
  };
  const verify = async (p, ...flags) => {
    const { code, json } = await p.cli("verify", "--base", "main", "--json", ...flags);
    return {
      code,
      findings: json.findings.map((one) => `${one.code} ${one.effect}: ${one.message}`),
    };
  };
  const OPEN = { code: 0, findings: [] };

  /** A branch off a main whose run is recorded. The report is an input, unless `once.xml` is there. */
  async function branch(tests = ["adds", "totals"]) {
    const argv = sh(
      "cp tests.xml out/r.xml; test ! -f out/once.xml || mv out/once.xml out/r.xml; touch out/r.xml",
    );
    const p = project({
      git: true,
      files: {
        ".gitignore": "/state.json*\n/evidence/\n/out/\n",
        "out/keep": "",
        "tests.xml": reportOf(tests),
      },
      tasks: { test: { argv, expect: { junit: "out/r.xml" } } },
    });
    await p.ok("run");
    p.git("switch", "-qc", "work");
    return p;
  }

  test("skipping a failing test and adding a filler shuts the gate, until it is waived", async () => {
    const p = await branch();
    await runWith(p, "adds", "!totals");
    await runWith(p, "adds", "-totals", "filler");

    expect(await verify(p)).toEqual({
      code: 1,
      findings: [
        'test-skipped blocks: 1 test ran on the base and is now skipped: "a.test.js: totals"',
      ],
    });
    expect((await verify(p, "--allow", "test-skipped:test")).code).toBe(0);
  });

  test("a test that failed and went shuts the gate, even after a rebase; any other warns", async () => {
    const p = await branch();
    await runWith(p, "adds", "totals", "!rounds");
    await runWith(p, "adds", "filler", "other");
    p.commit();
    p.git("switch", "-q", "main");
    p.write("README.md", "One line.\n");
    p.commit();
    p.git("switch", "-q", "work");
    p.git("rebase", "-q", "main");
    await runWith(p, "adds", "filler", "other", "!totals");
    await runWith(p, "filler", "other");

    expect(await verify(p)).toEqual({
      code: 1,
      findings: [
        'test-removed blocks: 1 test failed on this branch and has gone without passing: "a.test.js: totals"',
        'test-removed warns: 1 test of the base has gone: "a.test.js: adds"',
      ],
    });
  });

  test("a new test that failed and went shuts the gate, but not if it passed first", async () => {
    const p = await branch();
    await runWith(p, "adds", "totals", "!rounds", "!a.test.js");
    await runWith(p, "adds", "totals", "filler");
    expect((await verify(p)).findings).toEqual([
      expect.stringMatching(/blocks: 1 test failed .*rounds"$/),
    ]);

    await runWith(p, "adds", "totals", "rounds");
    await runWith(p, "adds", "totals", "other");
    expect(await verify(p, "--strict")).toEqual(OPEN);
  });

  test("a test that the base skips may be tried, and skipped again; a new one may not", async () => {
    const p = await branch(["adds", "-totals"]);
    await runWith(p, "adds", "!totals", "!rounds");
    await runWith(p, "adds", "-totals", "-rounds");

    expect((await verify(p)).findings).toEqual([
      'test-skipped blocks: 1 test failed on this branch and is now skipped: "a.test.js: rounds"',
    ]);
  });

  test("a base that has moved on does not explain a failing test that it never named", async () => {
    const p = await branch();
    p.commit("The branch's own");
    await runWith(p, "adds", "totals", "!rounds");
    set(p, "adds", "totals", "filler");
    p.commit();
    p.git("switch", "-q", "main");
    p.write("README.md", "One line.\n");
    p.commit();
    p.git("switch", "-q", "work");
    p.git("rebase", "-q", "main");
    await p.ok("run");

    expect((await verify(p)).findings).toEqual([expect.stringContaining("test-removed blocks")]);
  });

  test("a test of the base that failed and went is the branch's doing, whatever was merged", async () => {
    const p = await branch();
    await runWith(p, "adds", "!totals");
    p.git("switch", "-qf", "main");
    p.write("README.md", "One line.\n");
    p.commit();
    p.git("switch", "-qC", "work");
    await runWith(p, "adds", "filler");

    expect((await verify(p)).findings).toEqual([expect.stringContaining("test-removed blocks")]);
  });

  test("another branch's failure is not this one's", async () => {
    const p = await branch();
    await runWith(p, "adds", "totals", "!rounds");
    p.git("switch", "-qfc", "other", "main");
    await runWith(p, "adds", "totals", "filler");

    expect(await verify(p, "--strict")).toEqual(OPEN);
  });

  test("a list that is lost or edited shuts the gate, and the advice opens it", async () => {
    const p = await branch();
    await runWith(p, "adds", "totals", "more");
    p.write(`evidence/runs/test/${p.record("test").runId}.tests.gz`, "edited");

    const { code, findings } = await verify(p);
    expect([code, findings]).toEqual([1, [expect.stringContaining("changed after the run")]]);
    await p.ok(.../checkpoint (.*)$/.exec(findings[0])[1].split(" "));
    expect(await verify(p)).toEqual(OPEN);
  });

  test("the list travels with push and pull", async () => {
    const p = await branch();
    p.git("init", "-q", "--bare", "../remote");
    p.git("remote", "add", "origin", "../remote");
    await p.ok("push");
    await runWith(p, "adds", "-totals", "filler");
    p.commit();
    await p.ok("push");
    p.remove("evidence");
    p.remove("state.json");

    await p.ok("pull");

    expect(
      readdirSync(p.path("evidence/runs/test")).filter((name) => name.endsWith(".tests.gz")),
    ).toHaveLength(2);
    expect((await verify(p)).findings).toEqual([expect.stringContaining("test-skipped blocks")]);
  });

  test("every format of the report lists what changed", async () => {
    const p = await branch();
    await runWith(p, "adds", "totals", "!mended");
    p.write("out/once.xml", reportOf(["-adds", "mended", "!waits"]));
    await runWith(p, "-adds", "mended", "waits");
    await p.ok("run", "test");

    const formats = ["json", "md", "html", "junit"];
    const [json, ...others] = await Promise.all(
      formats.map((format) => p.cli("report", "--base", "main", "--format", format)),
    );

    const named = (...names) => ({
      count: names.length,
      tests: names.map((name) => ({ name, file: "a.test.js" })),
    });
    expect(json.json.tasks[0].testChanges).toEqual({
      comparedWithBase: true,
      added: named("mended", "waits"),
      fixed: named("mended"),
      removed: named("totals"),
      skipped: named("adds"),
      flaky: named("waits"),
    });
    for (const { stdout } of others) {
      expect(stdout).toMatch(
        /Removed.*totals.*Now skipped.*adds.*same inputs.*waits.*Fixed.*mended.*Added/s,
      );
    }
  });
});
