// What Wine cannot show. tests/windows has the rest.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendantsOf, parseListing } from "../../src/platform/windows/end-tree.ts";
import { invocationOf } from "../../src/platform/windows/invocation.ts";
import { temporaryFolder } from "../support/project.ts";

test.each([
  [
    "in any order",
    [
      "30 20 20260301120002.000000+060",
      "10 4 20260301120000.000000+060",
      "20 10 20260301120001.000000+060",
    ],
    [20, 30],
  ],
  [
    "but no orphan of an earlier user of the pid",
    [
      "10 4 20260301120000.000000+060",
      "20 10 20260301090000.000000+060",
      "30 20 20260301130000.000000+060",
    ],
    [],
  ],
  [
    "across the end of summer time",
    ["10 4 20261025025900.000000+120", "20 10 20261025020100.000000+060"],
    [20],
  ],
  ["by their place where there are no times", ["8 10 ", "10 4 ", "20 10 ", "24 4 "], [20]],
  ["and none if the root has gone", ["20 10 20260301120001.000000+060"], []],
])("the processes below 10 are found %s", (_, lines, expected) => {
  expect(descendantsOf(10, parseListing(lines.join("\r\n")))).toEqual(expected);
});

test.each([
  ["call other.cmd %*", true],
  ['call "%~dp0setup.cmd"\r\nnode tool.js %*', false],
])("whether a caret is refused for %j: %s", (text, isRefused) => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "tool.cmd"), text);
  const plan = invocationOf(join(cwd, "tool.cmd"), ["^start"], { cwd, env: {} });
  expect("problem" in plan).toBe(isRefused);
});

test("a batch file is not started on a share, where cmd.exe would run it in another folder", () => {
  const plan = invocationOf("npm.cmd", ["test"], { cwd: "\\\\server\\code", env: {} });
  expect(plan.problem).toContain("give that share a drive letter");
});
