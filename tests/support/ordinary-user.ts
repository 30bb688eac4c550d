import { execFileSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, start } from "./cli.ts";

const NOBODY = 65534;

/**
 * Like `project.cli`, but bound by file permissions. Under root it hands the project to another
 * user, with a Node and a copy of the CLI that this user can reach.
 */
export function asOrdinaryUser(project) {
  if (process.getuid() !== 0) return (...args) => project.cli(...args);
  const { home, root, env } = project;
  cpSync(dirname(CLI), join(home, "dist"), { recursive: true });
  // Only if need be: a Node that is linked to libraries beside it does not run from a copy.
  const isReachable =
    spawnSync(process.execPath, ["-v"], { uid: NOBODY, gid: NOBODY }).status === 0;
  const node = isReachable ? process.execPath : join(home, "node");
  if (!isReachable) cpSync(process.execPath, node);
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home]);
  const command = [node, join(home, "dist", "checkpoint.cjs")];
  return (...args) =>
    start([...command, ...args], { cwd: root, env, uid: NOBODY, gid: NOBODY }).done;
}
