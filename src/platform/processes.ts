import { createHash } from "node:crypto";
import { systemCode } from "../support/errors.ts";
import { macHardwareId } from "./mac-hardware.ts";
import { hasProcfs, procEntry, readLink, readText } from "./procfs.ts";
import { askSystem, isWindows, windowsProgram } from "./system.ts";

export type ProcessState =
  | { readonly kind: "gone" }
  /** `start` is opaque and tells apart two users of one pid. It is absent if the system hides it. */
  | { readonly kind: "running"; readonly start: string | undefined };

/** What a pid and a start time are relative to, beside the host name. */
export interface PidScope {
  /** On macOS. Unlike `machine`, which containers and clones copy, it is proof by itself. */
  readonly hardware?: string;
  readonly machine?: string;
  readonly boot?: string;
  readonly namespace?: string;
}

const GONE: ProcessState = { kind: "gone" };

/** A suspended process is running; a zombie is gone. */
export function processState(pid: number): ProcessState {
  if (!pidExists(pid)) return GONE;
  const state = describe(pid);
  if (state) return state;
  return pidExists(pid) ? { kind: "running", start: undefined } : GONE;
}

export function pidScope(): PidScope {
  if (process.platform === "darwin") return { hardware: digest(macHardwareId()) };
  if (process.platform !== "linux") return {};
  // A time namespace shifts the start times that /proc reports.
  const namespaces = ["pid", "time"].flatMap((kind) => readLink(`/proc/self/ns/${kind}`) ?? []);
  return {
    machine: digest(readText("/etc/machine-id")),
    boot: readText("/proc/sys/kernel/random/boot_id"),
    namespace: namespaces.join(" ") || undefined,
  };
}

/** A machine's id is confidential, and records get shared. */
function digest(id: string | undefined): string | undefined {
  if (!id) return undefined;
  return createHash("sha256").update(`checkpoint ${id}`).digest("hex").slice(0, 16);
}

export function pidExists(pid: number): boolean {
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
