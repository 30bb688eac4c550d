import type { ListedRun } from "../store/history.ts";
import { hasSeen, isPass } from "../store/precedence.ts";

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
  const current = [...ours].filter(isCurrent);
  if (current.length === 0) return [...runs];
  return runs.filter(
    (run) => !ours.has(run) || isCurrent(run) || awaitsCleanPass(run, runs, current),
  );
}

/**
 * A clean failure stands until a clean pass, or an edit of `.env` would let a rerun in the working
 * tree overrule it. Only going back to a pass from before the failure leaves it behind.
 */
function awaitsCleanPass(run: ListedRun, all: readonly ListedRun[], current: ListedRun[]): boolean {
  if (run.outcome !== "failed" || !run.isClean?.()) return false;
  if (current.some((other) => isPass(other) && hasSeen(run, other))) return false;
  // Once a clean run has ended in this environment, that one speaks for it.
  const hasEnded = (other: ListedRun): boolean => isPass(other) || other.outcome === "failed";
  if (current.some((other) => hasEnded(other) && other.isClean?.())) return false;
  return !all.some((other) => isPass(other) && other.isClean?.() && hasSeen(other, run));
}

function isMarkedBy(run: ListedRun, machine: readonly string[]): boolean {
  return !run.isImported && machine.includes(run.environment?.machine ?? "");
}
