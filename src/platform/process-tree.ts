import { signalGroup } from "./process-group.ts";
import { hasProcfs, procEntries } from "./procfs.ts";
import { askSystem, isWindows } from "./system.ts";

/**
 * Asks a child of ours to end, with all that it has started. It is for a child that shares our
 * process group, as git must in order to ask for a password on the terminal.
 */
export function terminateTree(child: number): void {
  // To the system, 0 is our whole group and 1 is init.
  if (!(child > 1)) throw new RangeError(`${child} is not a child process`);
  if (isWindows) {
    signalGroup(child, "SIGTERM");
    return;
  }
  const processes = hasProcfs() ? procEntries() : listWithPs();
  const tree = new Set([child]);
  for (const member of tree) {
    for (const { pid, parent } of processes) if (parent === member && pid > 1) tree.add(pid);
  }
  for (const pid of tree) {
    try {
      process.kill(pid, "SIGTERM");
    } catch {
      // It has ended already.
    }
  }
}

function listWithPs(): { pid: number; parent: number }[] {
  const listing = askSystem("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid="]) ?? "";
  return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
  }));
}
