import type { LogFile } from "../history/log.ts";
import { shortId } from "./task-details.ts";

/** Nothing if the log is the deciding run's, or if no run decides. */
export function otherRunDecides(
  { task, runId }: { task: string; runId: string },
  decidingRunId: string | null,
): string | undefined {
  if (decidingRunId === null || decidingRunId === runId) return undefined;
  return `This is the latest log of ${task}, but another run decides its status. To read that one: checkpoint log ${task} --run ${shortId(decidingRunId)}`;
}

export function conditionWarning({ condition, path }: LogFile): string | undefined {
  if (condition === "altered")
    return `${path} was altered: its hash is not the one that the run recorded.`;
  if (condition === "unfinished")
    return `${path} has no recorded hash: its run has not finished, or could not write it.`;
  return undefined;
}
