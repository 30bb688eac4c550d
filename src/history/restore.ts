import { constants } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Hasher } from "../inputs/hasher.ts";
import { renameWithRetries } from "../platform/index.ts";
import { writeFailure } from "../store/durable.ts";
import { isOwn, listRuns, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord, StateEntry } from "../store/record.ts";
import type { DiskPath } from "../support/paths.ts";
import { canDecide } from "../verdict/deciding-run.ts";

/**
 * The run that `state.json` should hold. If a newer one is damaged, it stays in history and goes
 * on deciding, so falling back here lets no older pass through.
 */
export function latestIntactRun(layout: Layout, task: string): RunRecord | undefined {
  for (const name of listRuns(layout, task).filter(isOwn).filter(canDecide).reverse()) {
    const read = readRun(layout, task, name);
    if (read.kind === "intact") return read.record;
  }
  return undefined;
}

/**
 * Whether `state.json` names a later run than `run`, as when that run's record was deleted. To
 * replace the entry would hide the loss, and let an older pass count again.
 */
export function isAheadOf(entry: StateEntry | undefined, run: RunRecord): boolean {
  return entry !== undefined && Number.parseInt(entry.runId, 10) > Number.parseInt(run.runId, 10);
}

/** Makes `evidence/<task>.log` the run's, if history has it whole. Hold the task's lock. */
export async function restoreLatestLog(
  layout: Layout,
  run: RunRecord,
): Promise<"kept" | "restored" | "lost"> {
  const hasher = new Hasher();
  const isRunsLog = async (location: DiskPath): Promise<boolean> => {
    const file = await hasher.hashOne(location);
    return file !== undefined && "hash" in file && file.hash === run.logHash;
  };
  const latest = layout.latestLog(run.task);
  const inHistory = layout.runFile(run.task, run.runId, "log");
  if (run.logHash === null || (await isRunsLog(latest))) return "kept";
  if (!(await isRunsLog(inHistory))) return "lost";

  const temporary = join(layout.local, `${run.runId}.${process.pid}.log`);
  try {
    await copyFile(inHistory, temporary, constants.COPYFILE_EXCL);
    await renameWithRetries(temporary, latest);
    return "restored";
  } catch (error) {
    await rm(temporary, { force: true });
    throw writeFailure(layout.latestLogPath(run.task), error);
  }
}
