import type { ListedRun } from "../store/history.ts";
import { areComparable, hasSeen, isFinished, isPass, Precedence } from "../store/precedence.ts";
import { shortFingerprint } from "../store/run-names.ts";

// Lists of runs are one task's, oldest first.

/**
 * Of the runs with the current fingerprint, the newest pass that nothing overrules, or else the run
 * that best says why there is none. Without any, the latest run.
 */
export function decidingRun(
  runs: readonly ListedRun[],
  fingerprint: string,
  { prefersClean = false } = {},
): ListedRun | undefined {
  const current = { fingerprint: shortFingerprint(fingerprint) };
  const matching = runs.filter((run) => canDecide(run) && isAbout(run, fingerprint));
  const newest = matching.at(-1);
  if (!newest) return runs.findLast((run) => canDecide(run) && !run.isFromGit?.());

  const precedence = new Precedence(matching);
  const others = matching.filter((run) => !isPass(run));
  const standing = others.filter((run) => precedence.stands(run, current.fingerprint));
  const counts = (run: ListedRun): boolean =>
    isPass(run) && !others.some((other) => precedence.overrules(other, run));
  const pass = standing.length === 0 ? matching.findLast(counts) : undefined;
  if (pass && prefersClean)
    return matching.findLast((run) => run.isClean?.() && counts(run)) ?? pass;
  if (pass) return pass;

  // A failure says more than an interruption, unless that was the rerun of this very failure.
  const failures = standing.filter(({ outcome }) => outcome === "failed");
  if (isPass(newest)) return failures.at(-1) ?? standing.at(-1) ?? others.at(-1);
  const wasRerun = (failure: ListedRun): boolean =>
    others.some((run) => run.platform === failure.platform && hasSeen(run, failure));
  return failures.findLast((failure) => !wasRerun(failure)) ?? newest;
}

/** A run of a commit or the index speaks only for the very files that it checked. */
export function isAbout(run: ListedRun, fingerprint: string): boolean {
  if (run.fingerprint === null) return !run.isFromGit?.();
  return run.fingerprint === shortFingerprint(fingerprint);
}

/** Whether runs on these inputs have passed in the working tree, and none in a clean copy. */
export function passesOnlyInPlace(runs: readonly ListedRun[], fingerprint: string): boolean {
  const passes = runs.filter((run) => isPass(run) && isAbout(run, fingerprint));
  return passes.length > 0 && !passes.some((run) => run.isClean?.());
}

export function canDecide(run: ListedRun): boolean {
  return !run.isImported || isFinished(run);
}

/**
 * Counts the passes and failures on these inputs that contradict each other. Runs on another platform
 * or in another environment do not, nor does a clean run, whose copy holds other files.
 */
export function tallyOn(
  runs: readonly ListedRun[],
  fingerprint: string,
): { passes: number; failures: number } {
  const alike = runs.filter((run) => run.fingerprint === shortFingerprint(fingerprint));
  const [passes, failures] = [
    alike.filter(isPass),
    alike.filter((run) => run.outcome === "failed"),
  ];
  const contradict = (a: ListedRun, b: ListedRun): boolean =>
    areComparable(a, b) && a.isClean?.() === b.isClean?.();
  const contradicted = (some: ListedRun[], others: ListedRun[]): number =>
    some.filter((run) => others.some((other) => contradict(run, other))).length;
  return { passes: contradicted(passes, failures), failures: contradicted(failures, passes) };
}
