import type { ListedRun } from "../store/history.ts";
import { oldestFirst, type RunName, shortFingerprint } from "../store/run-names.ts";

// Which run wins. Verdicts, pruning, `push` and `pull` all rest on `overrules`, so that none of them
// can drop or hold back a run that another relies on. Lists of runs are one task's, oldest first.

const NEVER_FINISHED = new Set(["started", "interrupted", "unstarted"]);

/**
 * The newest run with the current fingerprint, unless a failure on another platform still stands.
 * Without any, the latest run, which explains what has changed.
 */
export function decidingRun(
  runs: readonly ListedRun[],
  fingerprint: string,
): ListedRun | undefined {
  const matching = runs.filter((run) => canDecide(run) && mayHave(run, fingerprint));
  const newest = matching.at(-1);
  if (!newest) return runs.findLast(canDecide);
  if (newest.outcome === "passed") {
    return matching.findLast((run) => overrules(run, newest, matching)) ?? newest;
  }
  // No pass is at stake. A platform whose last word is a failure says more than an interruption.
  const newestByPlatform = new Map(matching.map((run) => [run.platform, run]));
  const isStandingFailure = (run: ListedRun): boolean =>
    run.outcome === "failed" && newestByPlatform.get(run.platform) === run;
  return matching.findLast(isStandingFailure) ?? newest;
}

/** Whether `run` keeps `pass` from counting. `all` are the task's runs, those two included. */
export function overrules(run: RunName, pass: RunName, all: readonly RunName[]): boolean {
  if (run.outcome === "passed" || pass.outcome !== "passed") return false;
  if (run.fingerprint !== null && run.fingerprint !== pass.fingerprint) return false;
  if (oldestFirst(pass, run) < 0) return true;
  // A later pass on Linux says nothing about a failure on macOS.
  return run.outcome === "failed" && !isLifted(run, all);
}

/** Whether the same files have since passed on the platform on which `run` failed. */
export function isLifted(run: RunName, all: readonly RunName[]): boolean {
  return all.some(
    (other) =>
      other.outcome === "passed" &&
      other.platform === run.platform &&
      other.fingerprint === run.fingerprint &&
      oldestFirst(run, other) < 0,
  );
}

/** A run that ended before its inputs were hashed may have had any fingerprint. */
export function mayHave(run: RunName, fingerprint: string): boolean {
  return run.fingerprint === null || run.fingerprint === shortFingerprint(fingerprint);
}

/** A job that was cancelled elsewhere, or lacked a program there, says nothing about the code. */
export function countsElsewhere({ outcome }: RunName): boolean {
  return !NEVER_FINISHED.has(outcome);
}

export function canDecide(run: ListedRun): boolean {
  return !run.isImported || countsElsewhere(run);
}

export function tallyOn(
  runs: readonly ListedRun[],
  fingerprint: string,
): { passes: number; failures: number } {
  const alike = runs.filter((run) => run.fingerprint === shortFingerprint(fingerprint));
  return {
    passes: alike.filter(({ outcome }) => outcome === "passed").length,
    failures: alike.filter(({ outcome }) => outcome === "failed").length,
  };
}
