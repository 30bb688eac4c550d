import { hash, randomBytes } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execute } from "../speed/measure.js";
import { commitAll, write } from "../speed/tree.js";

const CLI =
  process.env.CHECKPOINT ?? fileURLToPath(new URL("../../dist/checkpoint.cjs", import.meta.url));

/** A committed repository in `folder`, with the registry and a few ways to run commands in it. */
export function project(folder, name, registry) {
  const root = join(folder, name);
  write(root, "checks/registry.json", registry);
  write(root, ".gitignore", "state.json\nevidence\n");
  commitAll(root);
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: folder }, maxBuffer: 2 ** 28 };
  /** CPU time with that of its children, and the peak memory of the largest, from GNU time. */
  const measureScript = (script, ...args) => {
    const argv = ["/usr/bin/time", "-f", "%U %S %M", process.execPath, script, ...args];
    const lastLine = execute(argv, options).stderr.trim().split("\n").at(-1);
    const [user, system, kibibytes] = lastLine.split(" ").map(Number);
    return { ms: (user + system) * 1000, megabytes: (kibibytes * 1024) / 1e6 };
  };
  return {
    root,
    run: (...args) => execute([process.execPath, CLI, ...args], options).stdout,
    measure: (...args) => measureScript(CLI, ...args),
    measureScript,
  };
}

export function bareRemote(folder) {
  execute(["git", "init", "-q", "--bare", "remote.git"], { cwd: folder });
  return join(folder, "remote.git");
}

/** Copies the task's runs into older ones until it has `count`, which is quicker than running it. */
export function fillHistory(root, task, count) {
  const folder = join(root, "evidence/runs", task);
  const names = readdirSync(folder).sort();
  const records = names.filter((name) => name.endsWith(".json"));
  for (let made = records.length; made < count; made++) {
    const name = records[made % records.length];
    const original = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const runId = `${Number.parseInt(records[0], 10) - made}-${randomBytes(4).toString("hex")}`;
    const renamed = (file) => join(folder, file.replace(original.runId, runId));
    for (const file of names.filter((other) => other.startsWith(original.runId))) {
      copyFileSync(join(folder, file), renamed(file));
    }
    const record = { ...original, runId, seal: undefined };
    const seal = hash("sha256", JSON.stringify(record, withSortedKeys));
    writeFileSync(renamed(name), JSON.stringify({ ...record, seal }));
  }
}

function withSortedKeys(_key, value) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
