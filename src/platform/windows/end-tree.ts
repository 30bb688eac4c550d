import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { askSystem, windowsProgram } from "../system.ts";

export interface ListedProcess {
  readonly pid: number;
  readonly parent: number;
  /** In milliseconds, where the system tells it. */
  readonly createdAt: number | undefined;
}

/** Wine has no CreationDate, and Windows has none for its first processes. */
const LIST_SCRIPT = `
For Each found In GetObject("winmgmts:").ExecQuery("SELECT * FROM Win32_Process")
  created = ""
  On Error Resume Next
  created = found.CreationDate
  WScript.Echo found.ProcessId & " " & found.ParentProcessId & " " & created
Next
`;
/** Local time and its distance from UTC in minutes, as in 20260131235959.123456+060. */
const WMI_TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d\.\d{3})\d{3}([+-]\d{3})$/;

/**
 * Ends a child of ours and all below it, at once: Windows has no polite signal. The child must not
 * have been collected yet, since only our handle keeps its pid from being reused.
 */
export function endTree(child: number): void {
  if (!(child > 1)) throw new RangeError(`${child} is not a child process`);
  const args = ["/pid", String(child), "/T", "/F"];
  if (askSystem(windowsProgram("taskkill.exe"), args) !== undefined) return;

  // A policy or a sandbox may refuse taskkill. With no listing either, the child itself still ends.
  for (const pid of [child, ...descendantsOf(child, parseListing(listProcesses()))]) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}

/**
 * An orphan keeps the pid of its dead parent, which a process of the tree may have been given
 * since. So only what was created after a member counts as its child. Where a time is missing, the
 * system's own order is that of creation.
 */
export function descendantsOf(root: number, listing: readonly ListedProcess[]): number[] {
  const placed = listing.map((entry, place) => ({ ...entry, place }));
  const tree = new Set(placed.filter(({ pid }) => pid === root));
  for (const member of tree) {
    for (const other of placed) {
      if (other.parent !== member.pid) continue;
      const laterByMs = (other.createdAt ?? Number.NaN) - (member.createdAt ?? Number.NaN);
      if ((laterByMs || other.place - member.place) > 0) tree.add(other);
    }
  }
  return [...tree].map(({ pid }) => pid).filter((pid) => pid !== root && pid > 1);
}

export function parseListing(text: string): ListedProcess[] {
  return [...text.matchAll(/^(\d+) (\d+) ?(\S*)/gm)].map(([, pid, parent, created = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    createdAt: timeOf(created),
  }));
}

function timeOf(text: string): number | undefined {
  const match = WMI_TIME.exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour, minute, second, offset] = match;
  const asIfUtc = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
  return asIfUtc - Number(offset) * 60_000;
}

function listProcesses(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), "checkpoint-"));
    const script = join(folder, "processes.vbs");
    writeFileSync(script, LIST_SCRIPT);
    const listing = askSystem(windowsProgram("cscript.exe"), ["//NoLogo", script]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    return listing ?? "";
  } catch {
    return "";
  }
}
