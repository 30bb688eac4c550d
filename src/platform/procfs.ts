import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface ProcEntry {
  readonly pid: number;
  readonly parent: number;
  /** Exited, though perhaps not yet collected by its parent. */
  readonly ended: boolean;
  readonly group: number;
  /** Clock ticks since boot. */
  readonly start: string;
}

/** False off Linux, and in a sandbox whose /proc shows the pids of another namespace. */
export function hasProcfs(): boolean {
  return process.platform === "linux" && readLink("/proc/self") === String(process.pid);
}

export function procEntry(pid: number): ProcEntry | undefined {
  const stat = readText(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  // The command's name comes first, in brackets, and may hold spaces and brackets of its own.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const { 0: state, 1: parent, 2: group, 17: threads, 19: start = "" } = fields;
  // A killed process shows as a zombie while its other threads may still be finishing a write.
  const ended = (state === "Z" || state === "X") && Number(threads) <= 1;
  return { pid, parent: Number(parent), ended, group: Number(group), start };
}

export function procEntries(): ProcEntry[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => procEntry(pid) ?? []);
}

export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}

export function readLink(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
