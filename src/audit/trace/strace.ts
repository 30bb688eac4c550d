import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { closeSync, realpathSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { findExecutable } from "../../platform/index.ts";
import { startWatchdog } from "../../platform/watchdog.ts";
import { CheckpointError } from "../../support/errors.ts";
import { FORKS } from "./calls.ts";
import { FILE_CALLS, PROBING_CALLS } from "./effects.ts";

const PROBE_TIMEOUT_MS = 20_000;

/** An strace that is seen to work. */
export interface Strace {
  program: string;
  options: string[];
  /** Whether the check gets a seccomp filter, so that only the traced calls stop it. */
  isFiltered: boolean;
}

function optionsFor(tracesProbes: boolean): string[] {
  const calls = [
    ...FILE_CALLS,
    ...(tracesProbes ? PROBING_CALLS : []),
    ...FORKS,
    "connect",
    "io_uring_setup",
  ];
  return [
    ...["-f", "-q", "-y", "-xx", "-s", "0", "-e", "signal=none"],
    // `?` lets a call be one that this processor or this strace does not have.
    ...["-e", `trace=${calls.map((name) => `?${name}`).join(",")}`],
    // Files that are opened through io_uring leave no trace. Refused it, libuv and others do without.
    ...["-e", "inject=?io_uring_setup:error=ENOSYS"],
  ];
}

function findStrace(cwd: string, env: NodeJS.ProcessEnv): string {
  const isLinux = process.platform === "linux";
  const strace = isLinux ? findExecutable("strace", cwd, env) : undefined;
  if (strace !== undefined) return strace;
  const cure = isLinux
    ? "Install it, for example with: apt-get install strace"
    : "Run it in a Linux container, a virtual machine or CI.";
  throw new CheckpointError("missing-program", `An audit needs Linux and strace on PATH. ${cure}`);
}

/** It is tried first, since an strace that cannot attach lets the check run untraced. */
export function requireStrace(cwd: string, env: NodeJS.ProcessEnv, tracesProbes: boolean): Strace {
  const strace = findStrace(cwd, env);
  const tryWith = (options: string[]): SpawnSyncReturns<string> =>
    spawnSync(strace, [...options, "-o", "/dev/null", "--", strace, "-V"], {
      env,
      encoding: "utf8",
      timeout: PROBE_TIMEOUT_MS,
    });
  const options = optionsFor(tracesProbes);
  // Before 5.3 strace refuses the option, and where the kernel lacks seccomp it only warns.
  const filtered = ["--seccomp-bpf", ...options];
  const { status, stderr } = tryWith(["-D", ...filtered]);
  if (status === 0 && stderr === "")
    return { program: strace, options: filtered, isFiltered: true };

  const probe = tryWith(options);
  if (probe.status === 0) return { program: strace, options, isFiltered: false };
  const cause = probe.error?.message ?? probe.stderr.trim().split("\n").at(-1);
  throw new CheckpointError(
    "audit-failed",
    `strace cannot trace here (${cause || "it gave no reason"}), so the check was not started. ` +
      "It needs ptrace: in a container add --cap-add SYS_PTRACE, and leave any debugger or other tracer.",
  );
}

/**
 * Calls `work` with the words to put before a command, and `onLine` with each line of its trace.
 * The trace comes through a pipe, so it takes no room and nothing is left behind.
 */
export async function withStrace<T>(
  { program, options }: Strace,
  onLine: (line: string) => void,
  work: (prefix: string[]) => Promise<T>,
): Promise<T> {
  const watchdog = startWatchdog();
  const fifo = await watchdog.openFifo().finally(watchdog.dismiss);
  if (!fifo) {
    const message = "Cannot make a pipe for the trace. Set TMPDIR to a folder that can be written.";
    throw new CheckpointError("audit-failed", message);
  }

  const input = new Socket({ fd: fifo.readFd, readable: true, writable: false });
  const lines = createInterface({ input }).on("line", onLine);
  const drained = new Promise((resolve) => lines.once("close", resolve));
  try {
    // With -D the command is our own child, so that what it leaves running is not waited for.
    const output = `${realpathSync("/proc/self")}/fd/${fifo.writeFd}`;
    return await work([program, "-D", ...options, "-o", output, "--"]);
  } finally {
    closeSync(fifo.writeFd);
    await drained;
  }
}
