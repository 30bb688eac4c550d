import { oldestFirst, type RunName } from "./run-names.ts";

// These rules hold wherever runs are dropped: in history, and on the shared ref.

/** Whether `pass` would count if `run` were gone. `all` are the task's runs, those two included. */
export function overrules(run: RunName, pass: RunName, all: readonly RunName[]): boolean {
  if (run.outcome === "passed" || pass.outcome !== "passed") return false;
  if (run.fingerprint !== null && run.fingerprint !== pass.fingerprint) return false;
  if (oldestFirst(pass, run) < 0) return true;
  // A failure also outweighs later passes, until its own platform has one.
  return run.outcome === "failed" && !isMended(run, all);
}

export function isMended(run: RunName, all: readonly RunName[]): boolean {
  return all.some(
    (other) =>
      other.outcome === "passed" &&
      other.platform === run.platform &&
      other.fingerprint === run.fingerprint &&
      oldestFirst(run, other) < 0,
  );
}

export function holdsBackAPass(run: RunName, all: readonly RunName[]): boolean {
  return run.outcome !== "passed" && all.some((other) => overrules(run, other, all));
}

/** Those of `unwanted` that can go without reviving a pass, in an order that is safe to stop in. */
export function removable<R extends RunName>(unwanted: readonly R[], all: readonly R[]): R[] {
  const passes = unwanted.filter(({ outcome }) => outcome === "passed").sort(oldestFirst);
  const gone = new Set(passes);
  const keptPasses = all.filter((run) => run.outcome === "passed" && !gone.has(run));
  const others = unwanted.filter(
    (run) => !gone.has(run) && !keptPasses.some((pass) => overrules(run, pass, all)),
  );
  return [...passes, ...others.sort(oldestFirst)];
}
