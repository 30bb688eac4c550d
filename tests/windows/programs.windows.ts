import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { batchFile, NODE_EXE, windowsPath, windowsProject } from "./rig.ts";

const PRINT_ARGUMENTS = "console.log(JSON.stringify(process.argv.slice(2)))";
/** The lines of npm's shim that name the program and the script. */
const NPM_SHIM = [
  '@SET dp0=%~dp0\r\n@SET "_prog=node"',
  '@"%_prog%"  "%dp0%\\..\\print\\cli.js" %*\r\n',
].join("\r\n");

test("arguments stay text on their way through a batch file, or are refused", async () => {
  const quotable = [
    "a b",
    "",
    'say "hi" & echo no',
    "a&b|c>d^e(f)",
    "!OS!",
    "dir\\",
    "é 日本",
    "a,b=c",
  ];
  const unquotable = ["%PATH%", "100%", "two\nlines"];
  const print = ["node", "node_modules/print/cli.js"];
  const p = windowsProject({
    tasks: {
      batch: ["./print.cmd", ...quotable],
      shim: ["print", ...unquotable, ...quotable],
      script: ["./script", ...unquotable],
      percent: ["./print.cmd", "%PATH%"],
      newline: ["./print.cmd", "a\necho no"],
      delayed: ["./delayed.bat", "!OS!"],
      document: ["./notes.txt"],
    },
    files: {
      "node_modules/print/cli.js": PRINT_ARGUMENTS,
      "node_modules/.bin/print": "#!/bin/sh\nexit 1\n",
      "node_modules/.bin/print.cmd": NPM_SHIM,
      "print.cmd": batchFile(print),
      "delayed.bat": batchFile(print, "setlocal EnableDelayedExpansion"),
      script: `#!/usr/bin/env node\r\n${PRINT_ARGUMENTS}\r\n`,
      "notes.txt": "An editor would open this, and exit 0.\r\n",
    },
  });
  const { tasks } = (await p.cli("run", "--json")).json;

  const printedBy = (task) => JSON.parse(p.read(`evidence/${task}.log`));
  expect(printedBy("batch")).toEqual(quotable);
  expect(printedBy("shim")).toEqual([...unquotable, ...quotable]);
  expect(printedBy("script")).toEqual(unquotable);
  const refused = tasks.filter(({ status }) => status !== "passed");
  expect(Object.fromEntries(refused.map((it) => [it.name, it.reasons[0].message]))).toEqual({
    percent: expect.stringContaining('would not pass on the "%" in "%PATH%"'),
    newline: expect.stringContaining('would not pass on the "\\n"'),
    delayed: expect.stringContaining('would not pass on the "!"'),
    document: expect.stringContaining("has no #! line"),
  });
});

test("the log has both streams in their order, and the exit code is the check's", async () => {
  const script =
    "for (let i = 0; i < 200; i++) fs.writeSync(1 + (i % 2), i + ' '); process.exit(300)";
  const p = windowsProject({ tasks: { test: ["node", "-e", script] }, files: { "a.txt": "" } });
  await p.cli("run");
  expect(p.read("evidence/test.log")).toBe(`${[...Array(200).keys()].join(" ")} `);
  expect(p.record("test")).toMatchObject({ status: "failed", exitCode: 300 });
});

test("a git.exe in the project is never started, and one on PATH is", async () => {
  const p = windowsProject({ tasks: { test: ["node", "-v"] }, files: { "a.txt": "" } });
  p.git("init", "-q");
  // Node.js under git's name. It takes `-c` for a syntax check of this file, after the preload.
  p.write("core.fsmonitor=false", "");
  const trace = join(p.home, "trace");
  const env = p.withPreloaded(`
    if (process.execPath.endsWith("git.exe")) {
      require("fs").writeFileSync(${JSON.stringify(windowsPath(trace))}, process.execPath);
      process.exit(1);
    }`);
  copyFileSync(NODE_EXE, p.path("git.exe"));
  await p.cli("status", { env });
  expect(existsSync(trace)).toBe(false);

  const bin = join(p.home, "bin");
  mkdirSync(bin);
  renameSync(p.path("git.exe"), join(bin, "git.exe"));
  await p.cli("status", { env: { ...env, ...p.withOnPath(bin) } });
  expect(readFileSync(trace, "utf8")).toMatch(/\\bin\\git\.exe$/);
});

// Wine has no aliases. So a real program starts, and Node's file calls answer as they do for one.
test("a program from the Store is found, and counts by what its alias leads to", async () => {
  const p = windowsProject({
    tasks: { test: { argv: ["python", "-e", "0"], tools: ["python"] } },
    files: { "a.txt": "" },
  });
  const aliases = join(p.home, "WindowsApps");
  mkdirSync(aliases);
  copyFileSync(NODE_EXE, join(aliases, "python.exe"));
  p.write("../package/python3.12.exe", "MZ, version 1");
  const target = windowsPath(join(p.home, "package/python3.12.exe"));
  Object.assign(
    p.env,
    p.withOnPath(aliases),
    p.withPreloaded(`
      const fs = require("fs");
      function forAlias(holder, name, answer) {
        const real = holder[name];
        const stand = (path, ...rest) => /WindowsApps.python\\.exe$/.test(path) ? answer() : real(path, ...rest);
        holder[name] = Object.assign(stand, real);
      }
      const refuse = () => { throw Object.assign(new Error("permission denied"), { code: "EACCES" }); };
      for (const name of ["statSync", "openSync", "realpathSync"]) forAlias(fs, name, refuse);
      forAlias(fs.realpathSync, "native", refuse);
      forAlias(fs, "readlinkSync", () => ${JSON.stringify(target)});`),
  );
  expect((await p.ok("run")).lastLine).toMatch(/^VERIFIED/);
  await p.ok("inspect", "test");

  p.write("../package/python3.12.exe", "MZ, the next version");
  expect((await p.status("test")).status).toBe("pending");
});

test("a registry that was written on Linux starts the same virtual environment here", async () => {
  const p = windowsProject({
    tasks: { test: [".venv/bin/pytest"] },
    files: {
      ".gitignore": ".venv\n",
      ".venv/pyvenv.cfg": "version = 3.12.1\r\n",
      ".venv/Scripts/pytest.cmd": "@tool\r\n",
      ".venv/Scripts/tool.cmd": "@echo of the project\r\n",
    },
  });

  await p.ok("run");

  expect(p.read("evidence/test.log")).toBe("of the project\r\n");
});
