import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lacks, REPOSITORY, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { invoke, linkInto } from "./installed.ts";

const registry = { tasks: { unit: sh("true") }, files: { "src/a.txt": "" } };
const SCOPE = "it's (a & b), @é/*";

async function installed(host) {
  const p = project(registry);
  const { json } = await p.ok("hook", "install", host, "--portable", "--scope", SCOPE, "--json");
  return { p, commands: json.commands };
}

function installPackage(p) {
  mkdirSync(p.path("node_modules"));
  symlinkSync(REPOSITORY, p.path("node_modules/checkpoint-runner"));
}

// The single executable writes another command, which executable.slow.test.ts covers.
const testOfPackage = test.skipIf(process.env.CHECKPOINT_EXECUTABLE);

testOfPackage(
  "the portable command takes the installed copy, or PATH's, or says that there is none",
  async () => {
    const { p, commands } = await installed("claude");
    const bin = join(p.home, "bin");
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, "node"));
    const missing = await invoke(p, commands[1], p.root, { PATH: bin });
    expect([missing.code, missing.json.systemMessage]).toEqual([
      0,
      expect.stringContaining("NOT verified"),
    ]);

    linkInto(bin);
    expect((await invoke(p, commands[0], p.root, { PATH: bin })).stdout).toContain(
      `within: ${SCOPE}`,
    );

    p.remove("../bin/checkpoint");
    installPackage(p);
    expect((await invoke(p, commands[1], p.path("src"), { PATH: bin })).json.decision).toBe(
      "block",
    );
  },
);

test.skipIf(lacks("pwsh", "-Version"))("it means the same in PowerShell", async () => {
  const { p, commands } = await installed("gemini");
  installPackage(p);
  const input = JSON.stringify({ session_id: "s", cwd: p.root });
  // Legacy is how Windows PowerShell 5.1 hands arguments to a program.
  const script = ["Standard", "Legacy"]
    .map((way) => `$PSNativeCommandArgumentPassing = '${way}'; '${input}' | ${commands[0]}`)
    .join("; ");
  const env = { ...p.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const { stdout } = await start(["pwsh", "-NoProfile", "-Command", script], { cwd: p.root, env })
    .done;
  expect(stdout.split(`within: ${SCOPE}`)).toHaveLength(3);
});

test("installing again keeps that form, and refuses a flag that some shell would expand", async () => {
  const { p, commands } = await installed("cursor");
  const again = await p.ok("hook", "install", "cursor", "--scope", SCOPE, "--json");
  expect(again.json).toMatchObject({ action: "unchanged", commands });

  const refused = await p.cli("hook", "install", "cursor", "--scope", "routes/$id");
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('hold the "$"')]);
  await p.ok("hook", "uninstall", "cursor");
  expect(p.has(".cursor")).toBe(false);
});
