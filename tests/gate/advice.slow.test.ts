import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { findings } from "./outcome.ts";

// As in verdict/advice.test.ts, each test lifts the advice out of the output and follows it.

const argv = sh(`awk '{ print "ok " NR " - " $0 } END { print "1.." NR }' tests`);
const counting = { argv, expect: { tap: true } };
const commandIn = (text) => /: checkpoint (.*)/.exec(text)[1].split(" ");

/** A branch with a pass of its own, on which one of the base's two tests has gone. */
async function branch(onBase, tasks) {
  const p = project({ files: { tests: "adds\nrounds\n" }, tasks: onBase, git: true });
  p.git("switch", "-qc", "work");
  p.register({ tasks });
  p.write("tests", "adds\n");
  await p.ok("run", "-q");
  p.gate = (...flags) => p.cli("verify", "--base", "main", ...flags);
  return p;
}

describe("the command that makes a baseline", () => {
  test("brings out the lost test, though the task was renamed", async () => {
    const p = await branch({ test: counting }, { unit: counting });
    const command = commandIn((await p.gate()).stdout);
    const [required] = (await p.gate("--require-baseline", "--json")).json.findings;
    expect(commandIn(required.message)).toEqual(command);

    await p.ok(...command);

    expect(findings(await p.gate("--json"))).toContain("blocks fewer-tests:unit");
  });

  test("is not given where the base counts no tests, since it could not help", async () => {
    const p = await branch({ test: argv }, { test: counting });

    const { stdout } = await p.gate("--require-baseline");

    expect(stdout).not.toContain("--rev");
    const [, flag, waiver] = /as in (--allow) (\S+)/.exec(stdout);
    expect((await p.gate("--require-baseline", flag, waiver)).code).toBe(0);
  });
});

test("a new run replaces a lost list of tests", async () => {
  const p = await branch({ test: counting }, { test: counting });
  await p.ok("run", "--rev", "main", "-q");
  p.write("tests", "adds\nrounds\nships\n");
  await p.ok("run", "-q");
  p.remove(`evidence/runs/test/${p.record("test").runId}.tests.gz`);
  const [{ message }] = (await p.gate("--json")).json.findings;

  await p.ok(...commandIn(message));

  expect((await p.gate()).code).toBe(0);
});

test.each([["--staged"], ["--rev=HEAD"]])("a registry that %s lacks gets there", async (flag) => {
  const p = project({ files: { "src/a": "" }, git: true });
  const options = { cwd: p.path("src") };
  expect((await p.cli("run", flag, options)).stderr).toMatch(/: checkpoint init$/m);
  p.register({ tasks: { t: ["true"] } });
  const [, command] = /with: (git .*)/.exec((await p.cli("run", flag, options)).stderr);

  execSync(command, { ...options, env: { ...p.env, GIT_EDITOR: "echo Add checks >" } });

  await p.ok("run", flag, "-q", options);
});

test("a name that several refs have is given in full", async () => {
  const p = project({ files: { a: "" }, tasks: { t: ["true"] }, git: true });
  p.git("tag", "main");
  const [, command] = /listed by: git (.*)/.exec((await p.cli("run", "--rev", "main")).stderr);

  const [fullName] = /refs\/\S+/.exec(p.git(...command.split(" ")));

  await p.ok("run", "--rev", fullName, "-q");
});
