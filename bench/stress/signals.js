// Aiming a signal at a command, and finding what it leaves behind.
import { existsSync, readdirSync, readFileSync, readlinkSync, watch } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

export const LONGEST_SURVIVAL_MS = 5000;

/**
 * Writes are a small share of a command's time, so half the signals are aimed at them. A timed one
 * comes at the last write at the latest, or it would miss whenever the machine's load has fallen.
 */
export function anyMoment(dice, { elapsedMs, changes }) {
  return dice.random() < 0.5
    ? { afterMs: dice.random() * elapsedMs, afterChanges: changes }
    : { afterChanges: Math.ceil(dice.random() * changes) };
}

/** Starts a command, and signals its group after a time or a number of changes in `folders`. */
export async function runUntil(p, args, { variables, folders, afterMs, afterChanges, signal }) {
  const startedAt = performance.now();
  const { child, done } = p.start(args, variables);
  const send = () => signalGroup(child, signal);
  let changes = 0;
  const watchers = folders
    .filter((folder) => existsSync(folder))
    .map((folder) => watch(folder, () => ++changes === afterChanges && send()));
  const timer = afterMs === undefined ? undefined : setTimeout(send, afterMs);

  const result = await done;
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
  return { ...result, changes, elapsedMs: performance.now() - startedAt };
}

export function signalGroup(child, signal) {
  // Until we have collected the child, its number cannot go to anyone else.
  const isOurs = child.pid > 1 && child.exitCode === null && child.signalCode === null;
  if (isOurs) process.kill(-child.pid, signal);
}

export function wasHit(result, signal) {
  return result.signal === signal || result.code === 128 + constants.signals[signal];
}

/** Resolves once `condition` holds after a change of `file`, or after `mostMs`. */
export function untilWritten(file, condition, mostMs) {
  return new Promise((resolve) => {
    const end = () => {
      watcher.close();
      clearTimeout(timer);
      resolve();
    };
    const watcher = watch(file, () => condition() && end());
    const timer = setTimeout(end, mostMs);
  });
}

/** How long it took, or `mostMs` if it never came true. */
export async function until(condition, mostMs) {
  const startedAt = performance.now();
  const elapsedMs = () => performance.now() - startedAt;
  while (!condition() && elapsedMs() < mostMs) await sleep(10 + elapsedMs() / 4);
  return elapsedMs();
}

/** A killed process loses its working folder before its last thread ends, and runs until then. */
export function hasEnded(pid) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    return /^State:\s+[ZX]/m.test(status) && /^Threads:\s+[01]$/m.test(status);
  } catch {
    return true;
  }
}

/** Checks and git work somewhere in our home; the watchdog has our temporary folder in its argv. */
export function survivors(p) {
  const isOurs = (pid) => {
    try {
      const folder = readlinkSync(`/proc/${pid}/cwd`);
      if (folder !== "/") return folder.startsWith(`${p.home}/`);
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(p.temp);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && isOurs(name));
}
