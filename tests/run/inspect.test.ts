import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("inspect shows what a run would rest on, and starts and writes nothing", async () => {
  const a = {
    argv: ["./check.sh"],
    files: ["src", "gone/**"],
    env: ["REGION", "ABSENT"],
    tools: ["python", "no-such-tool"],
    needs: ["build"],
  };
  const p = project({ tasks: { build: ["true"], a }, files: { "src/a": "", "src/b": "" } });
  for (const path of ["check.sh", "../.pyenv/shims/python"])
    p.write(path, "#!/bin/sh\ntouch ran\n", 0o755);
  symlinkSync(p.home, p.path("src/away"));
  Object.assign(p.env, { REGION: "value-of-region", PATH: `${p.home}/.pyenv/shims:${p.env.PATH}` });

  const { json, stdout } = await p.ok("inspect", "a", "--files", "--json");
  const forPeople = await p.ok("inspect", "a");

  expect(json).toMatchObject({
    executable: p.path("check.sh"),
    inputs: [
      { entry: "src", origin: "files", files: ["src/a", "src/away", "src/b"] },
      { entry: "gone/**", count: 0 },
      { entry: "check.sh", origin: "automatic" },
    ],
    deadEntries: ["gone/**"],
    outsideLinks: ["src/away"],
    env: [
      { name: "REGION", set: true },
      { name: "ABSENT", set: false },
    ],
    tools: [{ shim: { manager: "pyenv", versionFileIsInput: false } }, { path: null }],
    prerequisites: [{ name: "build", readiness: "not-passed" }],
    ready: false,
  });
  expect(stdout + forPeople.stdout).not.toContain(p.env.REGION);
  expect(forPeople.stdout).toContain('add .python-version to "optionalFiles"');
  expect(forPeople.lastLine).toBe(
    "NOT_READY: build is pending. Next: checkpoint run a --with-needs",
  );
  expect(["ran", "state.json", "evidence"].filter((path) => p.has(path))).toEqual([]);
});
