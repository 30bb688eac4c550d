import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, start } from "./cli.ts";

const NOBODY = 65534;

/**
 * Like `project.cli`, but bound by file permissions. Under root it hands the project to another
 * user, with copies of Node and the CLI that this user can reach.
 */
export function asOrdinaryUser(project) {
  if (process.getuid() !== 0) return (...args) => project.cli(...args);
  const { home, root, env } = project;
  cpSync(dirname(CLI), join(home, "dist"), { recursive: true });
  cpSync(process.execPath, join(home, "node"));
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home]);
  const command = [join(home, "node"), join(home, "dist", "checkpoint.cjs")];
  return (...args) =>
    start([...command, ...args], { cwd: root, env, uid: NOBODY, gid: NOBODY }).done;
}
