import { spawn, spawnSync } from "node:child_process";

import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../support/project.ts";

const SOURCE = fileURLToPath(new URL("../../src", import.meta.url));

/** Turns code that imports from src/ into a file that Node can run. */
export function buildScript(contents) {
  const outfile = join(temporaryFolder(), "script.cjs");
  buildSync({ stdin: { contents, resolveDir: SOURCE }, bundle: true, platform: "node", outfile });
  return outfile;
}

export function startScript(script, ...args) {
  const child = spawn(process.execPath, [script, ...args], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** Asks `ps`, so that the code under test is not its own witness. */
export function isRunning(pid) {
  if (!(pid > 1)) throw new Error(`${pid} is not a pid`);
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}

/** Runs a shell command in `folder`, which for that command alone is a disk of 64 KiB. */
export function onTinyDisk(folder, command) {
  const script = `mount -t tmpfs -o size=64k tmpfs "$0" && cd "$0" && ${command}`;
  return spawnSync("unshare", ["-rm", "sh", "-c", script, folder], { encoding: "utf8" });
}

export const canMountDisk = onTinyDisk(tmpdir(), "true").status === 0;

export function pidsIn(text) {
  return text.match(/\d+/g).map(Number);
}
