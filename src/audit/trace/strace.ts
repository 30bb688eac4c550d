import { spawnSync } from "node:child_process";
import { closeSync, realpathSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { findExecutable } from "../../platform/index.ts";
import { startWatchdog } from "../../platform/watchdog.ts";
import { CheckpointError } from "../../support/errors.ts";
import { FORKS } from "./calls.ts";
import { FILE_CALLS } from "./effects.ts";

const PROBE_TIMEOUT_MS = 20_000;

// `?` lets a call be one that this processor or this strace does not have.
const TRACED = [...FILE_CALLS, ...FORKS, "io_uring_setup"].map((name) => `?${name}`);

// No --seccomp-bpf, although it is faster: its filter would break a daemon that outlives strace.
const OPTIONS = [
  ...["-f", "-q", "-y", "-xx", "-s", "0", "-e", "signal=none"],
  ...["-e", `trace=${TRACED.join(",")}`],
  // Files that are opened through io_uring leave no trace. Refused it, libuv and others do without.
  ...["-e", "inject=?io_uring_setup:error=ENOSYS"],
];

/** The path of an strace that is seen to work, since one that cannot attach lets the check run. */
export function requireStrace(cwd: string, env: NodeJS.ProcessEnv): string {
  const strace = process.platform === "linux" ? findExecutable("strace", cwd, env) : undefined;
  if (strace === undefined) {
    const cure =
      process.platform === "linux"
        ? "Install it, for example with: apt-get install strace"
        : "Run it in a Linux container, a virtual machine or CI.";
    throw new CheckpointError(
      "missing-program",
      `An audit needs Linux and strace on PATH. ${cure}`,
    );
  }

  const args = [...OPTIONS, "-o", "/dev/null", "--", strace, "-V"];
  const probe = spawnSync(strace, args, { env, encoding: "utf8", timeout: PROBE_TIMEOUT_MS });
  if (probe.status === 0) return strace;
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
  strace: string,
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
    return await work([strace, "-D", ...OPTIONS, "-o", output, "--"]);
  } finally {
    closeSync(fifo.writeFd);
    await drained;
  }
}
