import { overrules } from "../verdict/deciding-run.ts";
import { oldestFirst, type RunName } from "./run-names.ts";

/**
 * Those of `unwanted` that can leave history or the ref without making an overruled pass count again.
 * Passes come first, so that a crash halfway leaves no pass without the run that overruled it.
 */
export function removable<R extends RunName>(unwanted: readonly R[], all: readonly R[]): R[] {
  const passes = unwanted.filter(({ outcome }) => outcome === "passed").sort(oldestFirst);
  const gone = new Set(passes);
  const keptPasses = all.filter((run) => run.outcome === "passed" && !gone.has(run));
  const others = unwanted.filter(
    (run) => !gone.has(run) && !keptPasses.some((pass) => overrules(run, pass, all)),
  );
  return [...passes, ...others.sort(oldestFirst)];
}
