import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { cleanEnvironment, PROGRAM, start } from "./cli.ts";

/** A folder that goes away with the test. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "checkpoint-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/**
 * A project in a temporary folder. `tasks` and the other top-level keys make its registry; with
 * `git`, it is a repository in which all of it is committed and the records are ignored.
 */
export function project({ files = {}, git = false, ...registry } = {}) {
  const home = temporaryFolder();
  const made = new TestProject(join(home, "project"), home);
  mkdirSync(made.root);
  if (registry.tasks) made.register(registry);
  made.writeAll({ ...(git && { ".gitignore": "/state.json*\n/evidence/\n" }), ...files });
  if (git) {
    made.git("init", "-q", "-b", "main");
    made.commit();
  }
  return made;
}

export class TestProject {
  constructor(root, home) {
    this.root = root;
    this.home = home;
    /** Of every command that is started here. Tests may change it. */
    this.env = cleanEnvironment(home);
  }

  /** Another folder, such as a clone, with the same home and variables. */
  at(root) {
    return Object.assign(new TestProject(root, this.home), { env: { ...this.env } });
  }

  path(...names) {
    return join(this.root, ...names);
  }

  write(path, contents, mode) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), contents, { mode });
  }

  writeAll(files) {
    for (const [path, contents] of Object.entries(files)) this.write(path, contents);
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  has(path) {
    return existsSync(this.path(path));
  }

  remove(path) {
    rmSync(this.path(path), { recursive: true });
  }

  register(registry) {
    this.write("checks/registry.json", `${JSON.stringify(registry, null, 2)}\n`);
  }

  /** Changes a JSON file in place. */
  edit(path, change) {
    const json = JSON.parse(this.read(path));
    change(json);
    this.write(path, `${JSON.stringify(json, null, 2)}\n`);
  }

  editRegistry(change) {
    this.edit("checks/registry.json", change);
  }

  /** The task's record in `state.json`. */
  record(task) {
    return JSON.parse(this.read("state.json")).tasks[task];
  }

  git(...args) {
    const options = { cwd: this.root, env: this.env, encoding: "utf8", stdio: "pipe" };
    return execFileSync("git", args, options).trim();
  }

  commit(message = "Change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }

  /** Starts the CLI. A last argument that is an object holds `env`, `cwd`, `input` and the like. */
  start(...args) {
    const { env, ...options } = typeof args.at(-1) === "object" ? args.pop() : {};
    return start([...PROGRAM, ...args], {
      cwd: this.root,
      env: { ...this.env, ...env },
      ...options,
    });
  }

  /** Resolves to `{ code, stdout, stderr, json, lastLine }`. */
  cli(...args) {
    return this.start(...args).done;
  }

  /** Runs the CLI, and fails the test unless it exits 0 with nothing on stderr. */
  async ok(...args) {
    const result = await this.cli(...args);
    expect({ code: result.code, stderr: result.stderr }, result.stdout).toEqual({
      code: 0,
      stderr: "",
    });
    return result;
  }

  /** The task's entry in `status --json`, with its reason codes as `codes`. */
  async status(task, options = {}) {
    const [entry] = (await this.ok("status", task, "--json", options)).json.tasks;
    return { ...entry, codes: entry.reasons.map(({ code }) => code) };
  }

  /** The status and the reason codes as one line, such as "pending inputs-changed". */
  async verdict(task, options = {}) {
    const { status, codes } = await this.status(task, options);
    return [status, ...codes].join(" ");
  }

  /** The same line for every task, by name. */
  async verdicts(options = {}) {
    const { tasks } = (await this.ok("status", "--json", options)).json;
    const lineOf = ({ status, reasons }) => [status, ...reasons.map(({ code }) => code)].join(" ");
    return Object.fromEntries(tasks.map((task) => [task.name, lineOf(task)]));
  }
}

/** The argv of a check that is a line of JavaScript. */
export function node(script) {
  return ["node", "-e", script];
}

/** The argv of a check that is a line of shell. It starts faster than Node. */
export function sh(script) {
  return ["sh", "-c", script];
}
