/**
 * The kernel frees an flock when its holder dies, and every pid namespace sees that. Node has no
 * call for it, so flock(1) locks a descriptor that it inherits, and the lock stays with our copy.
 */
import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { readLink } from "./procfs.ts";

const FLOCK_TIMEOUT_MS = 10_000;
/** The kernel gives the first pid namespace this number on every machine. */
const HOST_NAMESPACE = "pid:[4026531836]";

/** Whether we are in a sandbox or a container, whose pids mean nothing outside it. */
export function isInPidNamespace(): boolean {
  return readLink("/proc/self/ns/pid") !== HOST_NAMESPACE;
}

/** Locks an open file until it is closed. False where the program or the file system cannot. */
export function holdFileLock(descriptor: number): boolean {
  return flock("-x", descriptor) === "taken";
}

/** Nothing if that cannot be found out. */
export function isFileLocked(location: DiskPath): boolean | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(location, READ_WITHOUT_FOLLOWING);
  } catch {
    return undefined;
  }
  // A shared lock, so that two who ask at once do not take each other for the holder.
  const result = flock("-s", descriptor);
  closeSync(descriptor);
  return result === "failed" ? undefined : result === "held";
}

function flock(mode: "-x" | "-s", descriptor: number): "taken" | "held" | "failed" {
  const { status, stderr } = spawnSync("flock", [mode, "-n", "3"], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
    stdio: ["ignore", "ignore", "pipe", descriptor],
    timeout: FLOCK_TIMEOUT_MS,
  });
  if (status === 0) return "taken";
  // BusyBox exits 1 for other failures too, but then says why.
  return status === 1 && stderr.length === 0 ? "held" : "failed";
}
