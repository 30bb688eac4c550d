import { DAY_MS } from "../support/duration.ts";
import { remembered } from "../support/memo.ts";
import type { ListedRun } from "./history.ts";
import { oldestFirst, type RunName } from "./run-names.ts";

// Which run wins. Verdicts, pruning, `push` and `pull` all ask `overrules`, so that none of them can
// drop or hold back a run that another relies on. Clocks of different machines cannot be compared,
// so a run only comes after the runs that its record lists as `seen`.

const NEVER_FINISHED = new Set(["started", "interrupted", "unstarted"]);
/** The outcome in the tombstone of a run that a pass had lifted. Earlier releases wrote `mended`. */
const LIFTED = new Set(["lifted", "mended"]);
const MOST_SEEN_OF_OWN_KIND = 20;

/** The precedence among one task's runs. */
export class Precedence {
  /** By fingerprint, oldest first. */
  readonly #passes = new Map<string | null, ListedRun[]>();
  readonly #lifters = new Map<string, ListedRun | undefined>();

  /** `runs` are oldest first. */
  constructor(runs: Iterable<ListedRun>) {
    for (const run of runs) {
      if (isPass(run)) remembered(this.#passes, run.fingerprint, () => []).push(run);
    }
  }

  /** Whether `run` keeps `pass` from counting. */
  overrules(run: ListedRun, pass: ListedRun): boolean {
    if (isPass(run) || !isPass(pass) || !mayShareInputs(run, pass)) return false;
    // Ctrl-C in a pre-commit hook ends a run that has touched nothing in the working tree.
    if (!isFinished(run) && run.isFromGit?.()) return false;
    return this.stands(run, pass.fingerprint) || hasSeen(run, pass);
  }

  /**
   * Whether `run` overrules every pass with the fingerprint, even one that may have come later. An
   * unfinished run says nothing about the code, so it only overrules the passes that it had seen.
   */
  stands(run: ListedRun, fingerprint = run.fingerprint): boolean {
    if (isPass(run) || !isFinished(run) || LIFTED.has(run.outcome)) return false;
    return this.liftedBy(run, fingerprint) === undefined;
  }

  /** The newest pass with the fingerprint that lifts `run`. */
  liftedBy(run: ListedRun, fingerprint = run.fingerprint): ListedRun | undefined {
    const key = `${run.fileName} ${fingerprint}`;
    if (!this.#lifters.has(key)) {
      const passes = this.#passes.get(fingerprint) ?? [];
      this.#lifters.set(
        key,
        passes.findLast((pass) => lifts(pass, run)),
      );
    }
    return this.#lifters.get(key);
  }
}

function lifts(pass: ListedRun, run: ListedRun): boolean {
  // A later pass on Linux says nothing about a failure on macOS.
  if (run.outcome === "failed" && run.platform !== pass.platform) return false;
  // Nor does a pass in the working tree, where a leftover file may help, about a clean failure.
  if (run.outcome === "failed" && run.isClean?.() && !pass.isClean?.()) return false;
  // A damaged run of unknown inputs must not hold back the passes of every commit to come.
  if (run.fingerprint === null && pass.order > run.order + DAY_MS) return true;
  return hasSeen(pass, run);
}

/** Whether `earlier` was in history when `later` started. */
export function hasSeen(later: ListedRun, earlier: ListedRun): boolean {
  // A run is numbered after all that it has seen, so this spares reading most records.
  if (oldestFirst(earlier, later) >= 0) return false;
  const areBothLocal = !later.isImported && !earlier.isImported;
  // In one checkout the task's lock makes runs take turns. Merged evidence may only seem to have,
  // so this is never the ground for a pass.
  if (areBothLocal && !isPass(later) && later.commonFolder === earlier.commonFolder) return true;
  const seen = later.seen?.();
  if (seen) return seen.has(earlier.runId);
  return !isPass(later) || areBothLocal || wereKeptTogether(later, earlier);
}

/**
 * Records without `seen` keep the order of their numbers where the release that wrote them had both,
 * here or in a pull's source. If they only met later, a fast clock may have numbered the pass.
 */
function wereKeptTogether(pass: ListedRun, run: ListedRun): boolean {
  if (run.seen?.() !== undefined) return false;
  return pass.arrivedWith?.()?.has(run.runId) ?? run.arrivedWith?.() === undefined;
}

/** Whether a pass and a failure ran on the same things, as far as is known. */
export function areComparable(a: ListedRun, b: ListedRun): boolean {
  if (a.platform !== b.platform) return false;
  const [one, other] = [a.ranOn?.(), b.ranOn?.()];
  if (!one || !other || !one.machine.some((id) => other.machine.includes(id))) return true;
  return one.digest === other.digest;
}

/**
 * What a new run records as `seen`, out of the `history` at its start: on the same inputs, all runs
 * that it contradicts, and the last few that it does not, in case one of those arrives damaged.
 */
export function seenBy(run: RunName, history: readonly RunName[]): string[] {
  const alike = history.filter((other) => mayShareInputs(run, other));
  const contradicted = alike.filter((other) => isPass(other) !== isPass(run));
  const confirmed = alike.filter((other) => isPass(other) === isPass(run));
  const ids = [...contradicted, ...confirmed.slice(-MOST_SEEN_OF_OWN_KIND)].map(idOf);
  return [...new Set(ids)].sort();
}

export function isPass({ outcome }: RunName): boolean {
  return outcome === "passed";
}

/** Only such a run counts elsewhere: a cancelled job, or one that lacked a program, proves nothing. */
export function isFinished({ outcome }: RunName): boolean {
  return !NEVER_FINISHED.has(outcome);
}

/** A run that ended before its inputs were hashed may have had any fingerprint. */
export function mayShareInputs(
  a: Pick<RunName, "fingerprint">,
  b: Pick<RunName, "fingerprint">,
): boolean {
  return a.fingerprint === null || b.fingerprint === null || a.fingerprint === b.fingerprint;
}

function idOf({ runId }: RunName): string {
  return runId;
}
