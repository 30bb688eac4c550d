import { spawn } from "node:child_process";
import { findHelper } from "./executable.ts";

export interface ProgramResult {
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array | undefined;
  /** When `signal` aborts, `end` is given the program's pid, and the call rejects with the reason. */
  cancel?: { signal: AbortSignal; end: (pid: number) => void } | undefined;
}

/** Runs a helper such as git to its end. Nothing if it cannot be started. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: ProgramOptions,
): Promise<ProgramResult | undefined> {
  const { cwd, env, input, cancel } = options;
  return new Promise((resolve, reject) => {
    cancel?.signal.throwIfAborted();
    const file = findHelper(program, env ?? process.env);
    if (file === undefined) return resolve(undefined);
    const stdin = input === undefined ? "ignore" : "pipe";
    const child = spawn(file, args, {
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
    const abort = (): void => {
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (child.pid !== undefined && isRunning) cancel?.end(child.pid);
      // Something that it started may hold the pipes open for much longer.
      for (const pipe of child.stdio) pipe?.destroy();
    };
    cancel?.signal.addEventListener("abort", abort);
    child.on("close", (exitCode) => {
      cancel?.signal.removeEventListener("abort", abort);
      if (cancel?.signal.aborted) return reject(cancel.signal.reason);
      resolve({
        exitCode,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
  });
}
