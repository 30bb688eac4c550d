import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished } from "vitest";
import { CLI } from "../support/cli.ts";
import { TestProject, temporaryFolder } from "../support/project.ts";
import { PUPPET } from "../support/puppet.ts";
import { onDriveZ } from "./wine.ts";

const wine = inject("wine");

export const isWine = wine !== null;
export const NODE_EXE = wine?.node ?? process.execPath;

/** A path of this machine, as Windows' programs spell it. */
export const windowsPath = (path) => (isWine ? onDriveZ(path) : path);

export const WINDOWS_CLI = windowsPath(CLI);
export const WINDOWS_PUPPET = ["node", windowsPath(PUPPET[1])];

/** A project that Windows' Node.js works in. Its path has a space, and letters of no one code page. */
export function windowsProject({ files = {}, ...registry } = {}) {
  const home = temporaryFolder();
  const made = new WindowsProject(join(home, "my café 日本"), home);
  mkdirSync(made.root);
  if (registry.tasks) made.register(registry);
  made.writeAll(files);
  return made;
}

class WindowsProject extends TestProject {
  constructor(root, home) {
    super(root, home);
    const { HOME, XDG_CACHE_HOME, ...kept } = this.env;
    this.env = isWine
      ? { ...kept, HOME, ...wine.env }
      : { ...this.env, ComSpec: process.env.ComSpec };
  }

  start(...args) {
    return this.node(WINDOWS_CLI, ...args);
  }

  /** Starts Windows' Node.js, with its streams on files: Wine cannot hand it a Unix pipe. */
  node(...args) {
    const { env, input = "", cwd = this.root } = typeof args.at(-1) === "object" ? args.pop() : {};
    const folder = temporaryFolder();
    const paths = ["stdin", "stdout", "stderr"].map((name) => join(folder, name));
    writeFileSync(paths[0], input);
    const stdio = paths.map((path, index) => openSync(path, index === 0 ? "r" : "w"));
    const [program, ...rest] = [...(isWine ? ["wine"] : []), NODE_EXE, ...args];
    const child = spawn(program, rest, { cwd, env: { ...this.env, ...env }, stdio });
    stdio.forEach((descriptor) => void closeSync(descriptor));

    const textOf = (index) => readFileSync(paths[index], "utf8");
    const done = once(child, "exit").then(([code]) => {
      const [stdout, stderr] = [textOf(1), textOf(2)];
      return {
        code,
        stdout,
        stderr,
        lastLine: stdout.trimEnd().split("\n").at(-1),
        get json() {
          return JSON.parse(stdout);
        },
      };
    });
    // Before its files go.
    onTestFinished(async () => {
      if (child.pid) child.kill("SIGKILL");
      await done;
    });
    return { done, printed: (text) => eventually(() => textOf(1) + textOf(2)).toContain(text) };
  }

  /** Ends that one process, as the Task Manager does. Wine's pids are not this machine's. */
  async kill(pid) {
    if (!(pid > 1)) throw new Error(`${pid} is not a pid`);
    const { code, stderr } = await this.node("-e", `process.kill(${pid})`).done;
    expect(code, stderr).toBe(0);
  }

  /** Variables that put a folder on PATH, ahead of all but Node.js. */
  withOnPath(folder) {
    return isWine
      ? { WINEPATH: `${onDriveZ(folder)};${this.env.WINEPATH}` }
      : { PATH: `${folder};${this.env.PATH}` };
  }

  /** Variables that have each Node.js process run `script` first. */
  withPreloaded(script) {
    const file = join(temporaryFolder(), "preload.cjs");
    writeFileSync(file, script);
    return { NODE_OPTIONS: `--require ${JSON.stringify(windowsPath(file))}` };
  }
}

export function eventually(look) {
  return expect.poll(look, { timeout: 60_000, interval: 100 });
}

/** A batch file that hands its arguments to a command, as `npm.cmd` and `gradlew.bat` do. */
export function batchFile(argv, first = "") {
  const [program, ...args] = argv;
  return `@echo off\r\n${first}\r\n${program} ${args.map((it) => `"${it}"`).join(" ")} %*\r\n`;
}
