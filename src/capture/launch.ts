import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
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
  // A script sees the path that started it as `$0`, so `./test.sh` is passed on as typed. Python
  // finds its virtual environment by that path, so one that we have corrected is not.
  const isPathToFile = name.includes("/") && resolve(cwd, name) === file;
  // Node's own pipes are sockets, on which `> /dev/stderr` fails, and two of them lose the order.
  const fifo = await watchdog.openFifo();
  let shared: Socket | undefined;
  try {
    if (stop.aborted) return { kind: "stopped" };
    const child = spawn(isPathToFile ? name : file, args, {
      cwd,
      env,
      argv0: isPathToFile || !name.includes("/") ? name : file,
      stdio: ["ignore", fifo?.writeFd ?? "pipe", fifo?.writeFd ?? "pipe"],
      detached: true,
    });
    if (child.pid === undefined) return explainRefusal(name, (await once(child, "error"))[0]);
    watchdog.watch(child.pid);

    const exit = new Promise<Exit>((settle) => {
      child.once("exit", (exitCode, signal) => settle({ exitCode, signal }));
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
