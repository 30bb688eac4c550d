import { spawn } from "node:child_process";

export interface ProgramResult {
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs a helper such as git to its end. Nothing if it cannot be started. This uses
 * `node:child_process` rather than execa, which takes longer to load than they take to answer.
 */
export function runProgram(
  program: string,
  args: readonly string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv; input?: string | Uint8Array | undefined },
): Promise<ProgramResult | undefined> {
  const { cwd, env, input } = options;
  return new Promise((resolve) => {
    const stdin = input === undefined ? "ignore" : "pipe";
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: [stdin, "pipe", "pipe"],
      windowsHide: true,
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    // If it stops reading early, its exit code tells why.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", () => resolve(undefined));
    child.on("close", (exitCode) => {
      resolve({
        exitCode,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
  });
}
