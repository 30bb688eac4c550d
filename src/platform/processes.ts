import { createHash } from "node:crypto";
import { systemCode } from "../support/errors.ts";
import { hasProcfs, procEntry, readLink, readText } from "./procfs.ts";
import { askSystem, isWindows, windowsProgram } from "./system.ts";

export type ProcessState =
  | { readonly kind: "gone" }
  /** `start` is opaque and tells apart two users of one pid. It is absent if the system hides it. */
  | { readonly kind: "running"; readonly start: string | undefined };

/** What a pid and a start time are relative to. Other systems than Linux need only the host name. */
export interface PidScope {
  readonly machine?: string;
  readonly boot?: string;
  readonly namespace?: string;
}

const GONE: ProcessState = { kind: "gone" };

/** A suspended process is running; a zombie is gone. */
export function processState(pid: number): ProcessState {
  if (!exists(pid)) return GONE;
  const state = describe(pid);
  if (state) return state;
  return exists(pid) ? { kind: "running", start: undefined } : GONE;
}

export function pidScope(): PidScope {
  if (process.platform !== "linux") return {};
  const machineId = readText("/etc/machine-id");
  // A time namespace shifts the start times that /proc reports.
  const namespaces = ["pid", "time"].flatMap((kind) => readLink(`/proc/self/ns/${kind}`) ?? []);
  return {
    // The machine id is confidential, and records get shared.
    machine: machineId ? digest(`checkpoint ${machineId}`) : undefined,
    boot: readText("/proc/sys/kernel/random/boot_id"),
    namespace: namespaces.join(" ") || undefined,
  };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function describe(pid: number): ProcessState | undefined {
  if (isWindows) return describeWithPowerShell(pid);
  if (process.platform !== "linux") return describeWithPs(pid);
  const entry = hasProcfs() ? procEntry(pid) : undefined;
  if (!entry) return undefined;
  return entry.ended ? GONE : { kind: "running", start: entry.start };
}

function describeWithPs(pid: number): ProcessState | undefined {
  const answer = askSystem("/bin/ps", ["-o", "stat=", "-o", "lstart=", "-p", String(pid)]);
  if (!answer) return undefined;
  const [state, ...start] = answer.split(/\s+/);
  return state?.startsWith("Z") ? GONE : { kind: "running", start: start.join(" ") };
}

function describeWithPowerShell(pid: number): ProcessState | undefined {
  const start = askSystem(windowsProgram("WindowsPowerShell\\v1.0\\powershell.exe"), [
    "-NoProfile",
    "-NonInteractive",
    "-Command",
    `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`,
  ]);
  return start ? { kind: "running", start } : undefined;
}
