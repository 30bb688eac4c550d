import { posix } from "node:path";
import { readText } from "../../platform/procfs.ts";
import { type Call, pathArguments } from "./calls.ts";

/** Services that any program may ask for a user's name, a host's address or a signature. */
const SYSTEM_SOCKET =
  /^\/(dev\/log$|(var\/)?run\/(nscd|systemd|dbus)\/|var\/lib\/sss\/)|\/(bus|S\.gpg-agent|agent\.\d+)$/;
const LOCAL_ADDRESS = /^((::ffff:)?127\.|0\.0\.0\.0$|::1?$)/;
const DNS_PORT = 53;
const LISTENING = "0A";
const SOCKET_PATH_COLUMN = 7;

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
    const ports = listeningPorts();
    const names = socketNames();
    const openPorts = [...this.#ports].filter((port) => ports.has(port));
    const openSockets = [...this.#sockets].filter((path) => names.has(posix.basename(path)));
    return [
      ...openPorts.map((port) => `the server on port ${port}`),
      ...openSockets.map((path) => `the server at ${path}`),
    ];
  }
}

function listeningPorts(): Set<number> {
  const ports = new Set<number>();
  for (const [_slot, local = "", _remote, state] of [...table("tcp"), ...table("tcp6")]) {
    if (state === LISTENING) ports.add(Number.parseInt(local.split(":")[1] ?? "", 16));
  }
  return ports;
}

/** The last name alone, since either side may have given a relative path, or one with a link. */
function socketNames(): Set<string> {
  const paths = table("unix").map((row) => row.slice(SOCKET_PATH_COLUMN).join(" "));
  // Docker's server listens in another network namespace when its socket is mounted in a container.
  return new Set([...paths.map((path) => posix.basename(path)), "docker.sock"]);
}

function table(protocol: string): string[][] {
  const rows = (readText(`/proc/net/${protocol}`) ?? "").split("\n").slice(1);
  return rows.map((row) => row.trim().split(/ +/));
}
