import type { ListedRun } from "../store/history.ts";

/** What the marks of runs are held against. */
export interface HereAndNow {
  machine: readonly string[];
  /** Marks that stand for the current environment. */
  digests: readonly string[];
}

/**
 * Leaves out this machine's runs in other environments, so that going back brings a pass back. Until
 * there is a run in the current one they all stay, and the newest says what has changed.
 */
export function inCurrentEnvironment(runs: readonly ListedRun[], now: HereAndNow): ListedRun[] {
  const isCurrent = (run: ListedRun): boolean =>
    now.digests.includes(run.environment?.digest ?? "");
  const ours = new Set(runs.filter((run) => isMarkedBy(run, now.machine)));
  return [...ours].some(isCurrent)
    ? runs.filter((run) => !ours.has(run) || isCurrent(run))
    : [...runs];
}

function isMarkedBy(run: ListedRun, machine: readonly string[]): boolean {
  return !run.isImported && machine.includes(run.environment?.machine ?? "");
}

/** Whether a pass and a failure ran on the same things, as far as is known. */
export function areComparable(a: ListedRun, b: ListedRun): boolean {
  if (a.platform !== b.platform) return false;
  if (!a.environment || !b.environment || a.environment.machine !== b.environment.machine)
    return true;
  return a.environment.digest === b.environment.digest;
}
