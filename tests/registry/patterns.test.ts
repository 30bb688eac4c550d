import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const TASKS = {
  "api:test": ["true"],
  "api:lint": ["true"],
  "web:test": ["true"],
  "live:test": { argv: ["true"], manual: true },
};
const namesOf = ({ json }) => json.tasks.map(({ name }) => name);

test("a pattern runs the tasks that it matches, but never a manual one", async () => {
  const p = project({ tasks: TASKS, files: { a: "" } });

  expect(namesOf(await p.cli("run", "*:test", "--json"))).toEqual(["api:test", "web:test"]);

  expect(await p.verdict("live:test")).toBe("pending never-run");
  expect((await p.cli("verify", "*:test")).code).toBe(0);
  expect((await p.cli("verify", "api:*")).code).toBe(1);
});

test.each([
  [["*"], ["api:test", "api:lint", "web:test"]],
  [["a*:*t"], ["api:test", "api:lint"]],
  [
    ["web:test", "*:test", "live:test"],
    ["web:test", "api:test", "live:test"],
  ],
])("%j chooses %j", async (words, names) => {
  const p = project({ tasks: TASKS });

  expect(namesOf(await p.ok("status", ...words, "--json"))).toEqual(names);
});

test.each([
  ["api:t*test", "Its tasks are api:test"],
  ["api.*", "Its tasks are api:test"],
  ["live:*", "A pattern never chooses a manual task: name live:test in full."],
])("%s chooses nothing, which is an error", async (pattern, advice) => {
  const { code, stderr } = await project({ tasks: TASKS }).cli("run", pattern);

  expect(code).toBe(2);
  expect(stderr).toContain(advice);
});
