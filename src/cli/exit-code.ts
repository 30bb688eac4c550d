import type { RunReport } from "../run/types.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import type { RunRecord } from "../store/record.ts";
import { exitCodeForSignal } from "./signals.ts";

export const BAD_INPUT = 2;
const TIMED_OUT = 124;
const COULD_NOT_START = 127;

export function exitCodeOfRun(report: RunReport, stop: AbortSignal): number {
  if (stop.aborted) return exitCodeForSignal(stop.reason);
  if (report.ok) return 0;

  // Only what happened just now: an old failure's code would claim a run that never was.
  const runs = report.tasks.flatMap(({ executed, awaited, latest, run }) =>
    (executed || awaited) && latest && run ? [run] : [],
  );
  const failure = runs.find((run) => hasReason(run, "exit-code"));
  if (failure) return failure.exitCode ?? 1;
  for (const run of runs) {
    if (hasReason(run, "timeout")) return TIMED_OUT;
    if (hasReason(run, "spawn-failed")) return COULD_NOT_START;
    if (hasReason(run, "signal")) return exitCodeForSignal(run.signal);
  }
  return 1;
}

function hasReason({ reasons }: RunRecord, code: ReasonCode): boolean {
  return reasons.some((reason) => reason.code === code);
}
