import type { ListedRun } from "../store/history.ts";
import { shortFingerprint } from "../store/run-names.ts";

const NEVER_FINISHED = new Set(["started", "interrupted", "unstarted"]);
const CONCLUSIVE = new Set(["passed", "failed"]);

// `runs` are always oldest first.

/**
 * The newest run with the current fingerprint, unless another platform's newest is a failure.
 * Without any, the latest run, which explains what has changed.
 */
export function decidingRun(
  runs: readonly ListedRun[],
  fingerprint: string,
): ListedRun | undefined {
  const candidates = runs.filter(canDecide);
  const current = shortFingerprint(fingerprint);
  // A run that ended before it had a fingerprint may have had any.
  const matching = candidates.filter((run) => (run.fingerprint ?? current) === current);
  // Where a pass is at stake, only a pass on its own platform lifts a failure; a doubt does not.
  const isPassAtStake = matching.at(-1)?.outcome === "passed";
  const telling = matching.filter(({ outcome }) => !isPassAtStake || CONCLUSIVE.has(outcome));
  const newestByPlatform = new Map(telling.map((run) => [run.platform, run]));
  const failure = matching.findLast(
    (run) => run.outcome === "failed" && newestByPlatform.get(run.platform) === run,
  );
  return failure ?? matching.at(-1) ?? candidates.at(-1);
}

/** A job that was cancelled elsewhere, or lacked a program there, says nothing about the code. */
export function canDecide(run: ListedRun): boolean {
  return !(run.isImported && NEVER_FINISHED.has(run.outcome));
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
