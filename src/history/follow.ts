import { closeSync, openSync, readSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { headBytesOf } from "../capture/log-file.ts";
import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import { listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { activeAmong, isLockedByLiveProcess, POLL_MS } from "../store/runners.ts";
import { isAbsent } from "../support/errors.ts";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import { startOfTail } from "./log.ts";

const BLOCK_BYTES = 2 ** 16;

export interface LiveRun {
  task: string;
  runId: string;
}

/**
 * The next run of this task, or without a name each run in turn, for as long as a runner has any
 * left. Read each to its end before asking for the next.
 */
export async function* liveRuns(
  { registry, layout }: Project,
  name?: string,
): AsyncGenerator<LiveRun> {
  const tasks = name === undefined ? [...registry.tasks.keys()] : [taskNamed(registry, name).name];
  // A short run may start and end between two looks, so whatever is new in history counts.
  const known = new Map(tasks.map((task) => [task, latestRun(layout, task)]));
  for (const [task, run] of known) if (run && isRunning(layout, run)) known.delete(task);

  for (;;) {
    const isActive = activeAmong(layout, tasks).length > 0;
    const [next] = tasks
      .flatMap((task) => latestRun(layout, task) ?? [])
      .filter(({ task, runId }) => runId !== known.get(task)?.runId)
      .sort((a, b) => a.runId.localeCompare(b.runId, "en", { numeric: true }));
    if (next) {
      known.set(next.task, next);
      yield next;
    }
    if (next ? name !== undefined : !isActive) return;
    if (!next) await sleep(POLL_MS);
  }
}

/** The bytes of a run's log as they are written, starting `tailLines` before its present end. */
export async function* followLog(
  { layout, registry }: Project,
  run: LiveRun,
  tailLines?: number,
): AsyncGenerator<Buffer> {
  const fd = await openOnceMade(layout, run);
  if (fd === undefined) return;
  try {
    let position = tailLines === undefined ? 0 : startOfTail(fd, tailLines);
    for (let isOver = false; !isOver; ) {
      isOver = !isRunning(layout, run);
      // What follows the head is written over at the end, if the output outgrows `maxLogBytes`.
      const end = isOver ? Number.POSITIVE_INFINITY : headBytesOf(registry.maxLogBytes);
      for (let bytes = read(fd, position, end); bytes.length > 0; bytes = read(fd, position, end)) {
        position += bytes.length;
        yield bytes;
      }
      if (!isOver) await sleep(POLL_MS);
    }
  } finally {
    closeSync(fd);
  }
}

function read(fd: number, position: number, end: number): Buffer {
  const block = Buffer.allocUnsafe(Math.max(0, Math.min(BLOCK_BYTES, end - position)));
  return block.subarray(0, readSync(fd, block, 0, block.length, position));
}

/** A run is recorded before its log is made, and one that is stopped early never makes it. */
async function openOnceMade(layout: Layout, run: LiveRun): Promise<number | undefined> {
  for (;;) {
    const isOver = !isRunning(layout, run);
    try {
      return openSync(layout.runFile(run.task, run.runId, "log"), READ_WITHOUT_FOLLOWING);
    } catch (error) {
      if (!isAbsent(error)) throw error;
    }
    if (isOver) return undefined;
    await sleep(POLL_MS);
  }
}

function latestRun(layout: Layout, task: string): LiveRun | undefined {
  const run = listRuns(layout, task).findLast(({ isImported }) => !isImported);
  return run && { task, runId: run.runId };
}

function isRunning(layout: Layout, { task, runId }: LiveRun): boolean {
  const listed = listRuns(layout, task).find((run) => run.runId === runId);
  return listed?.outcome === "started" && isLockedByLiveProcess(layout, task);
}
