import type { ListedRun } from "../store/history.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { hasSeen, isFinished, isPass, mayShareInputs, Precedence } from "./precedence.ts";

// Lists of runs are one task's, oldest first.

/**
 * Of the runs with the current fingerprint, the newest pass that nothing overrules, or else the run
 * that best says why there is none. Without any, the latest run.
 */
export function decidingRun(
  runs: readonly ListedRun[],
  fingerprint: string,
): ListedRun | undefined {
  const current = { fingerprint: shortFingerprint(fingerprint) };
  const matching = runs.filter((run) => canDecide(run) && mayShareInputs(run, current));
  const newest = matching.at(-1);
  if (!newest) return runs.findLast(canDecide);

  const precedence = new Precedence(matching);
  const others = matching.filter((run) => !isPass(run));
  const standing = others.filter((run) => precedence.stands(run, current.fingerprint));
  const counts = (run: ListedRun): boolean =>
    isPass(run) && !others.some((other) => precedence.overrules(other, run));
  const pass = standing.length === 0 ? matching.findLast(counts) : undefined;
  if (pass) return pass;

  // A failure says more than an interruption, unless that was the rerun of this very failure.
  const failures = standing.filter(({ outcome }) => outcome === "failed");
  if (isPass(newest)) return failures.at(-1) ?? standing.at(-1) ?? others.at(-1);
  const wasRerun = (failure: ListedRun): boolean =>
    others.some((run) => run.platform === failure.platform && hasSeen(run, failure));
  return failures.findLast((failure) => !wasRerun(failure)) ?? newest;
}

export function canDecide(run: ListedRun): boolean {
  return !run.isImported || isFinished(run);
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
