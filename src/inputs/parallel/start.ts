import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Assignment, SharedReadings } from "./shared-readings.ts";

/** Starts a second thread on the list. If that fails in any way, the rows just stay empty. */
export function readInParallel(
  locations: string[],
  work: Pick<Assignment, "hashes" | "normalizesEol">,
): SharedReadings {
  const readings = new SharedReadings(locations.length);
  if (availableParallelism() < 2) return readings;
  const workerData: Assignment = {
    ...work,
    locations: locations.join("\0"),
    memory: readings.memory,
  };
  try {
    const options = { workerData, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 2 } };
    new Worker(new URL("hash-worker.cjs", import.meta.url), options).on("error", () => {}).unref();
  } catch {
    // Threads may be forbidden here.
  }
  return readings;
}
