import { hasProcfs, procEntries } from "./procfs.ts";
import { isWindows } from "./system.ts";
import { endTree } from "./windows/end-tree.ts";

/**
 * Signals the group that `leader` started. Windows has neither groups nor polite signals: there
 * the tree below a living leader is ended at once.
 */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  if (isWindows) {
    endTree(leader);
    return;
  }
  // A suspended process handles no signal until it is continued.
  if (send(leader, signal) && signal !== "SIGKILL") send(leader, "SIGCONT");
}

/** With SIGSTOP, since the system discards SIGTSTP for a group that has a session of its own. */
export function suspendGroup(leader: number): void {
  send(leader, "SIGSTOP");
}

export function resumeGroup(leader: number): void {
  send(leader, "SIGCONT");
}

/** Whether anything is left of a group whose leader has exited. Windows cannot tell. */
export function groupIsRunning(leader: number): boolean {
  if (isWindows || !send(leader, 0)) return false;
  // In a container with no init, orphans stay in their group as zombies for ever.
  return !hasProcfs() || procEntries().some((entry) => entry.group === leader && !entry.ended);
}

function send(leader: number, signal: NodeJS.Signals | 0): boolean {
  // To the system, group 0 is our own and group 1 is every process.
  if (!(leader > 1)) throw new RangeError(`${leader} is not the leader of a process group`);
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}
