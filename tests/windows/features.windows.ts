import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { puppets } from "../support/puppet.ts";
import { isWine, WINDOWS_CLI, WINDOWS_PUPPET, windowsPath, windowsProject } from "./rig.ts";

const crlf = (...lines) => lines.map((line) => `${line}\r\n`).join("");
const reads = (path) => ["node", "-e", `fs.readFileSync(${JSON.stringify(path)})`];

test("from init to a report, with an npm script, CRLF and an upgraded package", async () => {
  const p = windowsProject({
    files: {
      "package.json": crlf("\uFEFF{", '  "scripts": { "test": "node --test" }', "}"),
      ".gitignore": crlf("/scratch.txt", "node_modules/"),
      "test/größe 1.test.js": crlf('require("node:test")("größe", () => require("dep"));'),
      "node_modules/dep/package.json": '{ "version": "1.0.0" }',
      "node_modules/dep/index.js": "",
    },
  });
  await p.ok("init");
  expect(p.read(".gitignore")).not.toMatch(/[^\r]\n/);
  expect((await p.cli("run")).lastLine).toMatch(/^VERIFIED/);
  expect(p.record("test")).toMatchObject({ platform: "win32-x64", tests: { passed: 1 } });

  p.write("scratch.txt", "ignored");
  expect((await p.ok("report")).stdout).toMatch(/VERIFIED[\s\S]*win32-x64/);

  p.write("node_modules/dep/package.json", '{ "version": "2.0.0" }');
  expect((await p.cli("verify")).stdout).toContain("dep 1.0.0 → 2.0.0");
  p.write("test/größe 1.test.js", "");
  expect((await p.ok("status")).stdout).toContain("test/größe 1.test.js");
});

test.runIf(isWine)("a pass on win32 and one on Linux together open the gate", async () => {
  const tasks = {
    test: { argv: reads("src/ä b.txt"), platforms: ["linux", "win32"], normalizeEol: true },
  };
  const linux = project({ tasks, files: { "src/ä b.txt": "one\ntwo\n" } });
  const windows = windowsProject({ tasks, files: { "src/ä b.txt": crlf("one", "two") } });
  expect((await linux.ok("run")).lastLine).toMatch(/awaits test on win32\.$/);
  expect((await windows.ok("run")).lastLine).toMatch(/awaits test on linux\.$/);
  expect(await linux.verdict("test")).toBe("pending platform-missing");

  await windows.ok("pull", "--from", windowsPath(linux.path("evidence")));
  await linux.ok("pull", "--from", windows.path("evidence"));
  await Promise.all([linux.ok("verify"), windows.ok("verify")]);

  linux.write("src/ä b.txt", "edited\n");
  await linux.ok("run");
  expect(await linux.verdict("test")).toBe("pending platform-missing");
});

test("a clean copy has the packages and no ignored file, and the log names the project", async () => {
  const p = windowsProject({
    tasks: { packages: ["node", "-p", "require('dep') + process.cwd()"], leftover: reads("local") },
    files: {
      ".gitignore": crlf("local", "node_modules"),
      local: "",
      "package.json": "{}",
      "node_modules/dep/package.json": '{ "version": "1.0.0" }',
      "node_modules/dep/index.js": "module.exports = 'found in ';",
    },
  });
  const { stdout } = await p.cli("run", "--clean");
  expect(await p.verdicts(), stdout).toEqual({ packages: "passed", leftover: "failed exit-code" });
  expect(p.read("evidence/packages.log")).toBe(`found in ${windowsPath(p.root)}\n`);
  expect(p.has("node_modules/dep/index.js")).toBe(true);
});

test("a watcher runs again after an edit, and its check can be cancelled", async () => {
  const p = windowsProject({ tasks: { test: WINDOWS_PUPPET }, files: { "src/ä b.txt": "1" } });
  const checks = await puppets(p, { overTcp: true });
  const watcher = p.start("run", "--watch");
  await (await checks.next()).exit(0);
  await watcher.printed("VERIFIED");

  p.write("src/ä b.txt", "22");
  const second = await checks.next();
  await p.ok("run", "--cancel");
  await second.gone;
});

test("the MCP server runs a check, over Windows' pipes", async () => {
  const p = windowsProject({ tasks: { test: reads("a.txt") }, files: { "a.txt": "" } });
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "run", arguments: {} } },
  ];
  const input = crlf(...messages.map((it) => JSON.stringify({ jsonrpc: "2.0", ...it })));
  const client = `
    const server = child_process.spawn(process.execPath, [process.argv[1], "mcp"]);
    process.stdin.pipe(server.stdin, { end: false });
    readline.createInterface(server.stdout).on("line", (line) => {
      if (JSON.parse(line).id === 2) server.stdin.end(), console.log(line);
    });`;
  const { code, json } = await p.node("-e", client, WINDOWS_CLI, { input }).done;
  expect([code, json.result.structuredContent.ok]).toEqual([0, true]);
});

test("an agent's hooks work in cmd.exe, with no sh", async () => {
  const p = windowsProject({ tasks: { test: ["node", "-v"] }, files: { "src/a.txt": "" } });
  const installed = await p.ok("hook", "install", "codex", "--scope", "src/(a b)/**", "--json");
  const [start, stop] = installed.json.commands;
  const input = `\uFEFF${JSON.stringify({ session_id: "s", cwd: windowsPath(p.path("src")) })}`;
  const host =
    "process.exit(child_process.spawnSync(process.env.HOOK, { shell: true, stdio: 'inherit' }).status)";
  const invoke = async (HOOK, env) => {
    const result = await p.node("-e", host, { input, cwd: p.path("src"), env: { ...env, HOOK } })
      .done;
    expect(result.code, result.stderr).toBe(0);
    return result.json;
  };
  expect((await invoke(stop)).systemMessage).toContain("NOT verified");

  p.write("../bin/checkpoint.cmd", `@node "${WINDOWS_CLI}" %*\r\n`);
  const briefing = await invoke(start, p.withOnPath(join(p.home, "bin")));
  expect(briefing.hookSpecificOutput.additionalContext).toContain("within: src/(a b)/**");

  const copy = p.path("node_modules/checkpoint-runner/dist");
  cpSync(dirname(CLI), copy, { recursive: true, filter: (path) => !path.endsWith("types") });
  const { decision, reason } = await invoke(stop);
  expect(decision).toBe("block");
  expect(reason).toMatch(/in its place type: node '.:\/.*\/dist\/checkpoint\.cjs'/);
});
