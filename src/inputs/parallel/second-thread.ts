import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { embeddedBundle, isSingleExecutable } from "../../platform/single-executable.ts";
import type { TreeNode } from "../tree.ts";
import { type Assignment, SharedReadings } from "./shared-readings.ts";

/** On a shorter list, starting the thread and handing over the work cost what it saves. */
const FILES_WORTH_A_THREAD = { toStat: 20_000, toHash: 4000 };
const ROWS_A_MESSAGE = 500;
const MAIN_THREADS_LEAST_SHARE = 0.35;
const WORKER_BUNDLE = "hash-worker.cjs";

let worker: Worker | undefined;

export function isWorthAThread(fileCount: number, hashes: boolean): boolean {
  if (worker) return fileCount >= FILES_WORTH_A_THREAD.toHash;
  const least = hashes ? FILES_WORTH_A_THREAD.toHash : FILES_WORTH_A_THREAD.toStat;
  return fileCount >= least && availableParallelism() > 1;
}

/** A thread takes some 40 ms to start, so it is started at the first sign of a long list. */
export function warmUpFor(fileCount: number, hashes = false): void {
  if (worker || !isWorthAThread(fileCount, hashes)) return;
  try {
    // Loading it adds over a millisecond to a command, and few projects are this large.
    const threads = process.getBuiltinModule("node:worker_threads");
    const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 2 } };
    worker = isSingleExecutable
      ? new threads.Worker(embeddedBundle(WORKER_BUNDLE), { ...options, eval: true })
      : new threads.Worker(new URL(WORKER_BUNDLE, import.meta.url), options);
    worker.on("error", () => {}).unref();
    worker.on("exit", () => {
      worker = undefined;
    });
  } catch {
    // Node's permission model may forbid threads. The main thread then does all the work.
  }
}

/** Sets the second thread to work on the list. If it fails in any way, the rows just stay empty. */
export function readInParallel(
  sources: readonly Pick<TreeNode, "kind" | "location">[],
  work: Pick<Assignment, "hashes" | "normalizesEol">,
): SharedReadings {
  const rows = sources.length;
  const readings = new SharedReadings(rows);
  warmUpFor(rows, work.hashes);
  // Sent in small messages, so that the worker can begin at once and nothing large is copied.
  for (let end = rows; end > rows * MAIN_THREADS_LEAST_SHARE; end -= ROWS_A_MESSAGE) {
    const firstRow = Math.max(0, end - ROWS_A_MESSAGE);
    const files = sources
      .slice(firstRow, end)
      .map((one) => (one.kind === "file" ? one.location : ""));
    const range = { rows, firstRow, locations: files.join("\0"), memory: readings.memory };
    worker?.postMessage({ ...work, ...range } satisfies Assignment);
  }
  return readings;
}
