import { spawnSync } from "node:child_process";

export const isWindows: boolean = process.platform === "win32";

/** The full path, because Windows would look in the project's folder first. */
export function windowsProgram(name: string): string {
  return `${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${name}`;
}

/** What a system program prints, in the same words for every user; undefined if it fails. */
export function askSystem(program: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, {
    env: { ...process.env, LC_ALL: "C", TZ: "UTC" },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 10_000,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim() : undefined;
}
