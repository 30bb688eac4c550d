import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM_FILE, start } from "../support/cli.ts";

/** As a package manager would install it. */
export function linkInto(folder) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(PROGRAM_FILE, join(folder, "checkpoint"));
}

/** A folder to use as PATH, with the shell and its basic utilities. */
export function withOnlyTheShell({ home }) {
  mkdirSync(join(home, "bin"));
  for (const name of ["sh", "mktemp", "cat", "rm"]) {
    const found = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    symlinkSync(found, join(home, "bin", name));
  }
  return join(home, "bin");
}

/** Runs an installed command as a host does. */
export function invoke(p, command, cwd, env = {}) {
  const input = JSON.stringify({ session_id: "s", cwd, stop_hook_active: false });
  return start(["/bin/sh", "-c", command], { cwd, env: { ...p.env, ...env }, input }).done;
}
