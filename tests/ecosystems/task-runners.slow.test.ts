import { expect, test } from "vitest";
import { lacks } from "../support/cli.ts";
import { project } from "../support/project.ts";

const NODE_TEST = 'require("node:test")("a", () => require("node:assert").ok(1 > 0));\n';
const UNITTEST = `import unittest
class A(unittest.TestCase):
    def test_a(self):
        self.assertTrue(1 > 0)
`;

test.for([
  ["just", "just", { justfile: "default: test\n\ntest *args:\n  node --test {{args}}\n" }],
  [
    "Task, which would call the task up to date,",
    "task",
    {
      "Taskfile.yml":
        "version: '3'\ntasks:\n  test:\n    sources: [Taskfile.yml]\n    cmds: [node --test]\n",
    },
  ],
  [
    "nox",
    "python3",
    {
      "noxfile.py":
        'import nox\n@nox.session\ndef tests(session):\n    session.run("python", "-m", "unittest", "a_test")\n',
      "a_test.py": UNITTEST,
    },
  ],
  [
    "GitLab",
    "node",
    { ".gitlab-ci.yml": "variables:\n  FILE: a.test.js\nunit:\n  script: node --test $FILE\n" },
  ],
])("with %s the tests are run and counted", async ([, program, files], { skip }) => {
  skip(lacks(program, "--version"));
  const [file = "", text] =
    "a_test.py" in files ? ["a_test.py", UNITTEST] : ["a.test.js", NODE_TEST];
  const p = project({ files: { ...files, [file]: text }, git: true });
  await p.ok("init");

  expect((await p.ok("run")).stdout).toMatch(/\b1 (test|passed)/);
  await p.ok("verify");

  p.write(file, text.replace("1 > 0", "0 > 1"));
  expect((await p.cli("run", "--json")).json.tasks).toMatchObject([{ status: "failed" }]);
});
