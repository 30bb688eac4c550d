import { spawn } from "node:child_process";
import { CheckpointError, type ErrorCode } from "../support/errors.ts";
import { findHelper } from "./executable.ts";

/** Ctrl-C ends a helper as well as us, and we may learn of the helper's end first. */
const OWN_SIGNAL_WAIT_MS = 200;

export interface ProgramResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

interface ProgramOptions {
  /** Of the error, should a signal end the program. */
  errorCode: ErrorCode;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array | undefined;
  /** When `signal` aborts, `end` is given the program's pid, and the call rejects with the reason. */
  cancel?: { signal: AbortSignal; end: (pid: number) => void } | undefined;
}

/** A helper that a signal has ended gave no answer, which must not be taken for a "no". */
export class ProgramKilled extends CheckpointError {
  constructor(code: ErrorCode, program: string, signal: NodeJS.Signals | null) {
    const advice = signal === "SIGKILL" ? "Check that memory has not run out, and try" : "Try";
    super(code, `${program} was ended by ${signal} before it had finished. ${advice} again.`);
  }
}

/** Whether `error` says only that `stop` has cut the work short. */
export function isDueToStop(error: unknown, stop: AbortSignal): boolean {
  return stop.aborted && (error === stop.reason || error instanceof ProgramKilled);
}

/** Runs a helper such as git to its end. Nothing if it cannot be started. Throws if it is killed. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: ProgramOptions,
): Promise<ProgramResult | undefined> {
  const { cwd, env, input, cancel, errorCode } = options;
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
    child.on("close", (exitCode, signal) => {
      cancel?.signal.removeEventListener("abort", abort);
      if (cancel?.signal.aborted) return reject(cancel.signal.reason);
      if (exitCode === null) {
        setTimeout(reject, OWN_SIGNAL_WAIT_MS, new ProgramKilled(errorCode, program, signal));
        return;
      }
      resolve({
        exitCode,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
  });
}
