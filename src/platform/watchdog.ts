import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { closeSync, constants, openSync, unlink } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";

export interface Fifo {
  readonly readFd: number;
  readonly writeFd: number;
}

export interface Watchdog {
  /** A real pipe for the child's output, if one can be made. The caller closes both ends. */
  openFifo(): Promise<Fifo | undefined>;
  /** Names the group to kill if this process dies. */
  watch(leader: number): void;
  dismiss(): void;
}

/**
 * Reads a group's number and then waits for a second line. If its input ends first, the runner has
 * died. Should that happen between starting the child and naming it, the child is found by the
 * FIFO that it writes to. The script makes that FIFO too, which saves starting another process.
 */
const SCRIPT = `
trap '' PIPE
fifo=$1
end_group() { [ "$1" -gt 1 ] && kill -s KILL -- "-$1"; }
mkfifo -m 600 "$fifo" || exec >&-
echo made
if read -r group; then
  read -r dismissed || end_group "$group"
else
  for process in /proc/[0-9]*; do
    [ "$process/fd/1" -ef "$fifo" ] || [ "$process/fd/2" -ef "$fifo" ] || continue
    read -r stat <"$process/stat" && set -- \${stat##*) } && end_group "$3"
  done
fi
[ -p "$fifo" ] && rm -f "$fifo"
`;

const NO_WATCHDOG: Watchdog = { openFifo: async () => undefined, watch() {}, dismiss() {} };

/** Starts a shell that outlives this process just long enough to kill the child's group. */
export function startWatchdog(): Watchdog {
  const path = resolve(tmpdir(), `checkpoint-${randomBytes(12).toString("hex")}.fifo`);
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "checkpoint-watchdog", path], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  // Checks still run in an image with no shell, or when something has killed this one.
  shell.on("error", () => {});
  if (shell.pid === undefined) return NO_WATCHDOG;
  shell.stdin.on("error", () => {});

  const made = new Promise<boolean>((settle) => {
    shell.stdout.once("data", () => settle(true)).once("close", () => settle(false));
  });
  return {
    openFifo: async () => ((await made) ? openBothEnds(path) : undefined),
    watch(leader) {
      shell.stdin.write(`${leader}\n`);
      // The name has served its purpose. If it cannot go now, the script tries again.
      unlink(path, () => {});
    },
    dismiss() {
      if (shell.stdin.writable) shell.stdin.end("\n\n");
    },
  };
}

function openBothEnds(path: string): Fifo | undefined {
  let readFd: number | undefined;
  try {
    // Opening either end blocks until the other is open, unless the reader asks not to.
    readFd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { readFd, writeFd: openSync(path, constants.O_WRONLY) };
  } catch {
    if (readFd !== undefined) closeSync(readFd);
    return undefined;
  }
}
