import type { RunName } from "../store/run-names.ts";

/** A run, as `push` and `pull` report it. */
export interface SharedRun {
  task: string;
  runId: string;
  /** A status, or `started`, `interrupted` or `unstarted`. */
  outcome: string;
  platform: string;
}

export interface RunProblem {
  task: string;
  /** Or the file's name, where that is no run's. */
  runId: string;
  /** Later releases may add codes. */
  code: "too-large" | "damaged" | "overruled" | "unfinished" | "dated-ahead";
  message: string;
}

export function sharedRun(task: string, { runId, outcome, platform }: RunName): SharedRun {
  return { task, runId, outcome, platform };
}
