import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lacks, REPOSITORY, start } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { namesIn } from "../test-results/listed.ts";

const CART = `describe("cart", () => {
  it("adds", () => {});
  it("rounds (up)", () => { throw new Error("unequal"); });
  it.skip("later", () => {});
});`;
const PYTHON = `import unittest
class Cart(unittest.TestCase):
    def test_adds(self): pass
    def test_rounds(self): self.fail("unequal")
    @unittest.skip("why")
    def test_later(self): pass
`;
const script = (test) => JSON.stringify({ scripts: { test } });

/** Each has a test that passes, one that fails and one that is skipped, in that order. */
const RUNNERS = {
  Vitest: {
    needs: ["npm", "--version"],
    files: { "package.json": script("node --version && vitest run --globals"), "a.test.mjs": CART },
    tests: ["adds", "rounds (up)", "later"].map((name) => `a.test.mjs: cart > ${name}`),
    alone: /1 failed \| 2 skipped/,
  },
  "node:test": {
    needs: ["npm", "--version"],
    files: {
      "package.json": script("node --test"),
      "a.test.mjs": `import { describe, it } from "node:test";\n${CART}`,
    },
    tests: ["adds", "rounds (up)", "later"].map((name) => `cart > ${name}`),
    alone: /pass 0\n. fail 1/,
  },
  unittest: {
    needs: ["python3", "--version"],
    files: { "test_a.py": PYTHON },
    argv: ["python3", "-B", "-m", "unittest", "-v"],
    tests: ["adds", "rounds", "later"].map((name) => `test_a.py: Cart > test_${name}`),
    alone: /Ran 1 test/,
  },
  pytest: {
    needs: ["pytest", "--version"],
    files: { "pytest.ini": "[pytest]\n", "test_a.py": PYTHON },
    tests: ["adds", "rounds", "later"].map((name) => `test_a.py: Cart > test_${name}`),
    alone: /= 1 failed in/,
  },
  CTest: {
    needs: ["ctest", "--version"],
    files: {
      "CTestTestfile.cmake": `add_test(adds true)\nadd_test(rounds false)\nadd_test(later true)
set_tests_properties(later PROPERTIES DISABLED 1)`,
    },
    argv: ["ctest"],
    tests: ["adds", "rounds", "later"],
    alone: /1 tests? failed out of 1/,
  },
};

for (const [runner, { needs, files, argv, tests, alone }] of Object.entries(RUNNERS)) {
  test.skipIf(lacks(...needs))(`${runner} names its tests, and reruns one alone`, async () => {
    const p = project({ git: true, files: { ...files, ".gitignore": "node_modules\n" } });
    symlinkSync(join(REPOSITORY, "node_modules"), p.path("node_modules"));
    if (argv) p.register({ tasks: { test: { argv, expect: { minTests: 1 } } } });
    else await p.ok("init");

    await p.cli("run", "test");

    const { runId, failures } = p.record("test");
    const listed = namesIn(readFileSync(p.path(`evidence/runs/test/${runId}.tests.gz`)));
    const outcomes = ["passed", "failed", "skipped"];
    expect(listed.sort()).toEqual(tests.map((name, at) => `${outcomes[at]} ${name}`).sort());
    const env = { ...p.env, NO_COLOR: "1" };
    const { code, stdout, stderr } = await start(["sh", "-c", failures[0].rerun], {
      cwd: p.root,
      env,
    }).done;
    expect([code !== 0, stdout + stderr]).toEqual([true, expect.stringMatching(alone)]);
  });
}
