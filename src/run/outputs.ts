import type { Task } from "../registry/types.ts";
import type { Assessor } from "../status/assessor.ts";
import { readBuilt } from "../store/built.ts";
import { listRuns, readRun } from "../store/history.ts";
import type { RunRecord } from "../store/record.ts";

/**
 * Whether a task that has passed must run again all the same: its last run here left outputs that
 * are now gone, or made them from other inputs, as when a bug is built and then reverted.
 */
export async function hasStaleOutputs(assessor: Assessor, task: Task): Promise<boolean> {
  if (task.outputs.length === 0) return false;
  const last = lastRunHere(assessor, task);
  if (!last) return false;
  const { fingerprint } = await assessor.scan.current(task);
  if (last.status !== "passed" || last.fingerprint !== fingerprint) return true;
  if (await (await assessor.environmentOf(task)).reasonAgainst(last)) return true;

  const counts = await assessor.scan.outputCounts(task);
  if (!last.outputs) return areAllGone(assessor, task, counts);
  const others = [...assessor.project.registry.tasks.values()].filter((other) => other !== task);
  return Object.entries(last.outputs.files).some(([entry, written]) => {
    // Two tasks that each clear `coverage` must not keep making each other due.
    const isShared = others.some(({ outputs }) => outputs.includes(entry));
    return (counts[entry] ?? 0) < (isShared ? Math.min(written, 1) : written);
  });
}

/** The newest run that has written into this folder: not a clean one, nor one from elsewhere. */
function lastRunHere(assessor: Assessor, task: Task): RunRecord | undefined {
  const { layout } = assessor.project;
  for (const name of listRuns(layout, task.name).toReversed()) {
    if (name.isImported || name.outcome === "unstarted") continue;
    if (layout.otherWorktreeOf(task.name, name.runId) !== null) continue;
    const read = readRun(layout, task.name, name);
    if (read.kind === "damaged" || read.record.clean) continue;
    const { environment, runId } = read.record;
    const isOurs = environment
      ? assessor.environments.machine().made(environment)
      : environment === null || readBuilt(layout, task.name)?.runId === runId;
    if (isOurs) return read.record;
  }
  return undefined;
}

/** A record of an earlier release has no counts, but `built` has the digest of what it left. */
async function areAllGone(
  { project, scan }: Assessor,
  task: Task,
  counts: Record<string, number>,
): Promise<boolean> {
  if (Object.values(counts).some((files) => files > 0)) return false;
  return readBuilt(project.layout, task.name)?.outputs !== (await scan.outputsDigest(task));
}
