import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROGRAM, REPOSITORY, start } from "../support/cli.ts";
import { project } from "../support/project.ts";

test.each([
  ["stauts", 'Unknown command "stauts". Did you mean "status"?'],
  ["status --jsno", "Unknown flag --jsno. Did you mean --json?"],
  ["status tset", 'No task "tset" in checks/registry.json. Did you mean "test"?'],
  ["status -C nowhere", "nowhere is not a folder."],
  ["status -C . -C ..", "-C can be given only once."],
  ["run --jobs 0", '--jobs is "0", but must be a whole number of at least 1.'],
  ["run --timeout 10", '--timeout is "10", but must be a duration such as 500ms'],
  ["init --ci", "--ci needs a value: one of github, gitlab."],
  ["run test --bial", "Unknown flag --bial. Did you mean --bail?"],
  ["run test --grep x", "so --grep x cannot be passed to it."],
  ["run test -- x", "so x cannot be passed to it."],
  ["run test --all", "--all runs every task."],
  ["inspect", "<task> is missing. Usage: checkpoint inspect <task>"],
  ["log", "Nothing has run yet. Start with: checkpoint run"],
  ["push --dry-run=1", "--dry-run takes no value."],
  ["verify -staged", "Unknown flag -staged. Did you mean --staged?"],
  ["--profle quick status", "Unknown flag --profle. Did you mean --profile?"],
  ["--profile quick stauts", 'Did you mean "status"?'],
  ["--profile quick", "--profile needs a command."],
  ["verify --scope src", "--base"],
  ["report --diff", "--base"],
  ["pull origin --from x", "--from"],
  ["ls", "To list the tasks, use: checkpoint status"],
  ["log test more", 'Unexpected argument "more".'],
])("checkpoint %s is refused in one line", async (command, message) => {
  const p = project({ tasks: { test: ["touch", "ran"] } });

  const { code, stdout, stderr } = await p.cli(...command.split(" "));

  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
  expect(p.has("ran") || p.has("state.json")).toBe(false);
});

test("under --json an error is a document on stdout", async () => {
  const { code, json, stderr } = await project().cli("status", "--json");

  expect({ code, stderr }).toEqual({ code: 2, stderr: "" });
  expect(json).toEqual({
    version: 1,
    ok: false,
    error: { code: "no-registry", message: expect.stringContaining("checkpoint init") },
  });
});

test("--version is ours, not that of the project it runs in", async () => {
  const p = project({ files: { "package.json": '{ "version": "9.9.9" }' } });
  const { version } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));

  expect((await p.ok("--version")).stdout).toBe(`${version}\n`);
});

test("with no command it shows help, and does not pass for a gate", async () => {
  expect(await project().cli()).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("Usage:"),
  });
});

test("a working folder that was removed is named as the cause, and -C gets round it", async () => {
  const p = project({ tasks: {} });
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"';
  const fromNowhere = (...args) =>
    start(["sh", "-c", script, "sh", ...PROGRAM, "status", "--json", ...args], {
      cwd: p.root,
      env: p.env,
    }).done;

  const { code, json } = await fromNowhere();

  expect([code, json.error.message]).toEqual([2, expect.stringContaining("no longer exists")]);
  expect((await fromNowhere("-C", p.root)).json.root).toBe(p.root);
});
