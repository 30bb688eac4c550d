import { closeSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable } from "node:stream";
import type { Options } from "execa";
import { isWindows } from "../platform/index.ts";
import type { Watchdog } from "../platform/watchdog.ts";
import { type Command, explainRefusal, type NotStarted } from "./command.ts";

export interface Exit {
  readonly exitCode: number | null;
  readonly signal: string | null;
}

export interface Launched {
  readonly kind: "launched";
  readonly pid: number;
  /** One stream, or two where no FIFO could be made. */
  readonly output: readonly Readable[];
  /** Settles when the child itself exits, whoever still holds its output open. */
  readonly exit: Promise<Exit>;
}

/** Starts `file` as the leader of a new process group, unless `stop` has aborted by then. */
export async function launch(
  file: string,
  { argv, cwd, env }: Command,
  watchdog: Watchdog,
  stop: AbortSignal,
): Promise<Launched | NotStarted | { kind: "stopped" }> {
  const [name = file, ...args] = argv;
  const { execa } = await import("execa");
  // Node's own pipes are sockets, on which `> /dev/stderr` fails, and two of them lose the order.
  const fifo = await watchdog.openFifo();
  let shared: Socket | undefined;
  // execa takes any descriptor, although its types stop at 9.
  const target = (fifo?.writeFd ?? "pipe") as 9 | "pipe";
  try {
    if (stop.aborted) return { kind: "stopped" };
    const options = {
      cwd,
      env,
      extendEnv: false,
      argv0: isWindows ? undefined : name,
      stdio: ["ignore", target, target],
      buffer: false,
      reject: false,
      detached: !isWindows,
      // execa's cleanup installs signal handlers and misses SIGKILL; the watchdog covers both.
      cleanup: false,
    } satisfies Options;
    // A script sees the path that started it as `$0`, so `./test.sh` is passed on as typed.
    const child = execa(!isWindows && name.includes("/") ? name : file, args, options);
    if (child.pid === undefined) return explainRefusal(name, (await child).cause);
    watchdog.watch(child.pid);

    const exit = new Promise<Exit>((resolve) => {
      child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
    });
    shared = fifo && new Socket({ fd: fifo.readFd, readable: true, writable: false });
    const output = shared ? [shared] : [child.stdout, child.stderr].filter((pipe) => pipe !== null);
    return { kind: "launched", pid: child.pid, output, exit };
  } catch (error) {
    return explainRefusal(name, error);
  } finally {
    if (fifo) closeSync(fifo.writeFd);
    if (fifo && !shared) closeSync(fifo.readFd);
  }
}
