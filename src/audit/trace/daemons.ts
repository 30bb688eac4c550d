import { posix } from "node:path";
import { hasProcfs, procEntry, readText } from "../../platform/procfs.ts";
import { withoutRepeats } from "../../support/text.ts";
import { type Call, pathArguments } from "./calls.ts";

/** Services that any program may ask for a user's name, a host's address or a signature. */
const SYSTEM_SOCKET =
  /^\/(dev\/log$|(var\/)?run\/(nscd|systemd|dbus)\/|var\/lib\/sss\/)|\/(bus|S\.gpg-agent|agent\.\d+)$/;
const LOCAL_ADDRESS = /^((::ffff:)?127\.|0\.0\.0\.0$|::1?$)/;
const DNS_PORT = 53;
const LISTENING = "0A";

/** The local servers that a check talked to. One may read files for it, and leave no trace. */
export class Connections {
  readonly #ports = new Set<number>();
  readonly #sockets = new Set<string>();

  add(call: Call): void {
    const address = pathArguments(call)[0]?.path ?? "";
    const port = Number(/_port=htons\((\d+)\)/.exec(call.args)?.[1]);
    if (call.args.includes("AF_UNIX")) {
      const name = call.args.includes("sun_path=@") ? `@${address}` : address;
      if (!SYSTEM_SOCKET.test(name)) this.#sockets.add(name);
    } else if (port !== DNS_PORT && LOCAL_ADDRESS.test(address)) {
      this.#ports.add(port);
    }
  }

  /** Once the check has ended, so that the servers which its tests start and stop are not among them. */
  stillListening(): string[] {
    const ports = new Set(
      [...table("tcp"), ...table("tcp6")]
        .filter(({ 3: state }) => state === LISTENING)
        .map(({ 1: local = "" }) => Number.parseInt(local.split(":")[1] ?? "", 16)),
    );
    // By the last name alone, since either side may have given a relative path, or one with a link.
    const names = new Set(table("unix").map((row) => posix.basename(row.slice(7).join(" "))));
    // Docker's server listens in another network namespace when its socket is mounted in a container.
    names.add("docker.sock");
    return [
      ...[...this.#ports]
        .filter((port) => ports.has(port))
        .map((port) => `the server on port ${port}`),
      ...[...this.#sockets]
        .filter((path) => names.has(posix.basename(path)))
        .map((path) => `the server at ${path}`),
    ];
  }
}

function table(protocol: string): string[][] {
  const rows = (readText(`/proc/net/${protocol}`) ?? "").split("\n").slice(1);
  return rows.map((row) => row.trim().split(/ +/));
}

/** The traced processes that have not been seen to end. */
export class Survivors {
  /** With its start time, so that a pid which has been reused is never signalled. */
  readonly #starts = new Map<number, string | undefined>();
  readonly #canSee = hasProcfs();

  line(text: string): void {
    const pid = Number.parseInt(text, 10);
    if (!this.#canSee || !(pid > 1)) return;
    if (/^\d+ +\+\+\+ (exited|killed)/.test(text)) this.#starts.delete(pid);
    else if (!this.#starts.has(pid)) this.#starts.set(pid, procEntry(pid)?.start);
  }

  /** Call once the check's process group is gone: these are the ones that left it. */
  describe(): string[] {
    const names = this.#alive().map(
      (pid) => readText(`/proc/${leaderOf(pid)}/comm`) ?? "a process",
    );
    return withoutRepeats(names).map((name) => `${name}, which outlived the check`);
  }

  kill(): void {
    for (const pid of this.#alive()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended, as a thread does when its leader is killed.
      }
    }
  }

  #alive(): number[] {
    return [...this.#starts].flatMap(([pid, start]) => {
      const entry = procEntry(pid);
      return entry && !entry.ended && entry.start === start ? [pid] : [];
    });
  }
}

function leaderOf(thread: number): string {
  return /^Tgid:\s*(\d+)/m.exec(readText(`/proc/${thread}/status`) ?? "")?.[1] ?? String(thread);
}
