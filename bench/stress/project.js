import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/checkpoint.cjs", import.meta.url));
const HANG_MS = 120_000;

/** A project under test. `home` is beside it, for what checks tell us behind the runner's back. */
export class Project {
  constructor(home, tasks, root = join(home, "project")) {
    this.home = home;
    this.root = root;
    this.temp = join(home, "temp");
    mkdirSync(this.temp, { recursive: true });
    this.write("checks/registry.json", JSON.stringify({ tasks }));
    this.write("input", "A");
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
      env: { PATH: process.env.PATH, HOME: this.home, TMPDIR: this.temp, ...variables },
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

  /** Each task's entry from `verify`, which trusts no cache. Throws if it cannot answer. */
  async verdicts() {
    const { code, stdout, stderr } = await this.cli(["verify", "--json"]);
    if (code !== 0 && code !== 1) throw new Error(`verify exited ${code}: ${stdout}${stderr}`);
    return Object.fromEntries(JSON.parse(stdout).tasks.map((task) => [task.name, task]));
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
