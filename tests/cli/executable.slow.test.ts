import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { findExecutable } from "../../src/platform/index.ts";
import { lacks, REPOSITORY, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";

const { node_shared, node_shared_libuv, node_shared_openssl } = process.config.variables;
const cannotBuild = [node_shared, node_shared_libuv, node_shared_openssl].includes(true);

describe.skipIf(cannotBuild)("the single executable, with no Node.js on PATH", () => {
  let folder = "";
  let executable = "";

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "checkpoint-executable-"));
    executable = join(folder, "build", "checkpoint");
    const script = join(REPOSITORY, "scripts/build-binary.js");
    execFileSync(process.execPath, [script, join(folder, "build")]);
    mkdirSync(join(folder, "bin"));
    for (const name of ["sh", "git", "sleep"]) {
      symlinkSync(findExecutable(name, "/", process.env), join(folder, "bin", name));
    }
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  function setUp(argv = sh("exit 0")) {
    const p = project({
      tasks: { t: { argv, files: ["src"] } },
      files: { "src/a": "" },
      git: true,
    });
    const env = { ...p.env, PATH: join(folder, "bin") };
    const launch = (argv, options) => start(argv, { cwd: p.root, env, ...options });
    return { p, env, launch, cli: (...args) => launch([executable, ...args]).done };
  }

  test("has every command, and agrees with dist/ about a pass", async () => {
    const { p, cli } = setUp();

    const { stdout } = await cli("completion", "--suggest", "--", "");
    expect(stdout.trimEnd().split("\n")).toEqual(COMMANDS.map(({ name }) => name));
    for (const command of ["run", "status", "verify", "verify --staged", "report", "log t"]) {
      expect(await cli(...command.split(" ")), command).toMatchObject({
        code: 0,
        stderr: "",
      });
    }
    expect(await p.verdict("t")).toBe("passed");
    p.write("src/a", "changed");
    expect((await cli("verify")).code).toBe(1);
  });

  test("starts under options that are meant for the project's Node.js", async () => {
    const { env, launch } = setUp();
    const options = { env: { ...env, NODE_OPTIONS: "--max-old-space-size=4096" } };

    expect(await launch([executable, "run"], options).done).toMatchObject({ code: 0, stderr: "" });
  });

  test("takes its check with it when it is killed", async () => {
    const { launch } = setUp(sh('echo "check $$ started"; exec sleep 100'));
    const runner = launch([executable, "run"]);
    await runner.printed(" started\n");

    runner.kill("SIGKILL");

    const [, pid] = /check (\d+) started/.exec((await runner.done).stdout);
    const state = () => start(["ps", "-o", "stat=", "-p", pid], {}).done;
    await expect.poll(async () => (await state()).stdout, { timeout: 30_000 }).toMatch(/^(Z|$)/);
  });

  test.skipIf(lacks("strace", "-V"))("hashes a long list on its second thread", async () => {
    const { p, launch } = setUp();
    for (let number = 0; number < 21_000; number++) p.write(`src/many/${number}`, `${number}`);
    const strace = [
      findExecutable("strace", "/", process.env),
      "-f",
      "--seccomp-bpf",
      "-e",
      "trace=openat",
    ];

    const { code } = await launch([...strace, "-o", "../trace", executable, "run"]).done;

    const readers = p.read("../trace").match(/^\d+(?= .*\/src\/many\/\d)/gm);
    expect([code, new Set(readers).size]).toEqual([0, availableParallelism() > 1 ? 2 : 1]);
    await p.ok("verify");
  });

  test("serves MCP", async () => {
    const { p, env } = setUp();
    const client = new Client({ name: "test", version: "1.0.0" });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({ command: executable, args: ["mcp"], cwd: p.root, env }),
    );

    const { structuredContent } = await client.callTool({ name: "run", arguments: {} });

    expect(structuredContent.ok).toBe(true);
  });

  test("installs hooks that call it, by its path unless it is on PATH", async () => {
    const { p, env, launch } = setUp();
    const odd = join(folder, `it's "$HOME" 100% é`);
    linkSync(executable, odd);
    const stopHookOf = async (program, options) => {
      const { json } = await launch([program, "hook", "install", "claude", "--json"], options).done;
      const input = JSON.stringify({ session_id: program, cwd: p.root, stop_hook_active: false });
      return (await launch(sh(json.commands[1]), { ...options, input }).done).stdout;
    };

    expect(await stopHookOf(odd)).toContain("the required check does not hold");

    const onPath = { env: { ...env, PATH: [join(folder, "build"), env.PATH].join(delimiter) } };
    expect(await stopHookOf(executable, onPath)).toContain("the required check does not hold");
    expect(p.read(".claude/settings.json")).not.toContain(folder);
  });

  test("installs portable hooks that call it by name, and so only when it is on PATH", async () => {
    const { p, env, launch } = setUp();
    const install = [executable, "hook", "install", "claude", "--portable", "--json"];
    const refused = await launch(install).done;
    expect([refused.code, refused.json.error.message]).toEqual([
      2,
      expect.stringContaining("on PATH"),
    ]);

    const onPath = { env: { ...env, PATH: [join(folder, "build"), env.PATH].join(delimiter) } };
    const [, stop] = (await launch(install, onPath).done).json.commands;
    const input = JSON.stringify({ session_id: "s", cwd: p.root, stop_hook_active: false });

    expect(stop).toBe("checkpoint hook claude stop");
    expect((await launch(sh(stop), { ...onPath, input }).done).json.decision).toBe("block");
  });
});
