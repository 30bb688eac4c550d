import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { openProject } from "../../dist/index.js";

const CLI = fileURLToPath(new URL("../../dist/checkpoint.cjs", import.meta.url));
const HANG_MS = 120_000;

/** A project under test. `home` is beside it, for what checks tell us behind the runner's back. */
export class Project {
  constructor(home, tasks, { root = join(home, "project"), ...settings } = {}) {
    this.home = home;
    this.root = root;
    this.temp = join(home, "temp");
    mkdirSync(this.temp, { recursive: true });
    this.env = { PATH: process.env.PATH, HOME: home, TMPDIR: this.temp };
    if (!tasks) return;
    this.write("checks/registry.json", JSON.stringify({ tasks, ...settings }));
    this.write("input", "A");
  }

  git(...args) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...identity, ...args], {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
    }).trim();
  }

  commitAll() {
    this.write(".gitignore", "/state.json*\n/evidence/\n");
    this.git("init", "-q", "-b", "main");
    this.git("add", "-A");
    this.git("commit", "-qm", "Start");
  }

  addWorktree(name) {
    this.git("worktree", "add", "-q", `../${name}`);
    return new Project(this.home, undefined, { root: join(this.home, name) });
  }

  cloneOf(remote, name) {
    this.git("clone", "-q", remote, `../${name}`);
    return new Project(this.home, undefined, { root: join(this.home, name) });
  }

  /** Keeps a copy of the state and the evidence, to go back to. */
  saveRecords() {
    const saved = join(this.home, "saved");
    const copy = (from, to) => {
      for (const name of ["state.json", "evidence"]) {
        rmSync(join(to, name), { recursive: true, force: true });
        if (existsSync(join(from, name)))
          cpSync(join(from, name), join(to, name), { recursive: true });
      }
    };
    copy(this.root, saved);
    return { restore: () => copy(saved, this.root) };
  }

  write(path, text) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  /** Throws if the file is torn. */
  records() {
    return JSON.parse(readFileSync(join(this.root, "state.json"), "utf8")).tasks;
  }

  /** The lines that checks have appended to `$HOME/witness`. */
  witnessed() {
    const file = join(this.home, "witness");
    return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  }

  /** Starts the CLI as the leader of a process group, as a shell does. */
  start(args, variables = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: this.root,
      env: { ...this.env, ...variables },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
      timeout: HANG_MS,
      killSignal: "SIGKILL",
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const done = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
    return { child, output, done };
  }

  cli(args, variables) {
    return this.start(args, variables).done;
  }

  /** A run that nobody will signal needs no process of its own. */
  runToEnd(task, variables) {
    return openProject(this.root, { env: { ...this.env, ...variables } }).run({ tasks: [task] });
  }

  /** Each task's entry from `verify`, which trusts no cache. Throws if it cannot answer. */
  async verdicts() {
    // Through the library, since starting the CLI would cost as much as the run that was killed.
    const { tasks } = await openProject(this.root, { env: this.env }).verify();
    return Object.fromEntries(tasks.map((task) => [task.name, task]));
  }
}

export function check(script) {
  return { argv: ["sh", "-c", script], files: ["input"] };
}

/** Nobody tampers here, so any of these reasons means that a write was torn or out of order. */
export function showsDamage({ reasons }) {
  return reasons.some(({ code }) => /^(record-altered|log-missing|log-altered)$/.test(code));
}

export function describe({ name, status, reasons }) {
  return `${name} is ${status} (${reasons.map(({ message }) => message).join("; ")})`;
}
