import { remembered } from "../support/memo.ts";
import type { ListedRun } from "./history.ts";
import { isPass, Precedence } from "./precedence.ts";
import { oldestFirst } from "./run-names.ts";

/**
 * Those of `unwanted` that can leave history or the ref without changing what the others decide.
 * Passes come first, so that a crash halfway leaves no pass without the run that overruled it.
 */
export function removable(unwanted: readonly ListedRun[], all: readonly ListedRun[]): ListedRun[] {
  if (unwanted.length === 0) return [];
  const precedence = new Precedence(all);
  const going = new Set(unwanted);

  const keepWhatOverrules = (): void => {
    const keptPasses = all.filter((run) => isPass(run) && !going.has(run));
    const byFingerprint = new Map<string | null, ListedRun[]>();
    for (const pass of keptPasses) remembered(byFingerprint, pass.fingerprint, () => []).push(pass);
    for (const run of going) {
      if (isPass(run)) continue;
      const passes = run.fingerprint === null ? keptPasses : byFingerprint.get(run.fingerprint);
      if (passes?.some((pass) => precedence.overrules(run, pass))) going.delete(run);
    }
  };
  keepWhatOverrules();
  // Without the pass that lifted it, a failure that stays would stand again.
  const losesPasses = new Set([...going].filter(isPass).map(({ fingerprint }) => fingerprint));
  for (const run of all) {
    if (isPass(run) || going.has(run) || !losesPasses.has(run.fingerprint)) continue;
    const lifter = precedence.liftedBy(run);
    if (lifter) going.delete(lifter);
  }
  keepWhatOverrules();

  return [...going].sort((a, b) => Number(isPass(b)) - Number(isPass(a)) || oldestFirst(a, b));
}
