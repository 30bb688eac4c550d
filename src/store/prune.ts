import { lstatSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../support/files.ts";
import { type ListedRun, removeRun, runsAmong } from "./history.ts";
import type { Layout } from "./layout.ts";
import { oldestFirst } from "./run-names.ts";

export const MOST_HISTORY_BYTES = 2 ** 30;

/** Keeps `keepRuns` local runs of a task, and as many imported ones. */
export function pruneTask(layout: Layout, task: string, keepRuns: number): void {
  const folder = layout.runs(task);
  const runs = runsAmong(namesIn(folder));
  const local = runs.filter((run) => !run.isImported);
  const imported = runs.filter((run) => run.isImported);
  const kept = new Set(runs);
  for (const run of [...local.slice(0, -keepRuns), ...imported.slice(0, -keepRuns)].sort(
    oldestFirst,
  )) {
    if (!isRemovable(run, kept)) continue;
    removeRun(folder, run.runId);
    kept.delete(run);
  }
}

/** Holds all of history under the size limit. Imported runs go before any local one. */
export function pruneToSize(layout: Layout, mostBytes = MOST_HISTORY_BYTES): void {
  const all = namesIn(layout.allRuns).flatMap((name) => sizedRuns(join(layout.allRuns, name)));
  let total = all.reduce((sum, { bytes }) => sum + bytes, 0);
  all.sort(
    (a, b) => Number(b.run.isImported) - Number(a.run.isImported) || oldestFirst(a.run, b.run),
  );

  let importedBytes = all.reduce((sum, { run, bytes }) => sum + (run.isImported ? bytes : 0), 0);
  for (const { folder, run, bytes, siblings } of all) {
    // Imported runs that have to stay are not paid for with local ones.
    if (total - (run.isImported ? 0 : importedBytes) <= mostBytes) continue;
    if (!isRemovable(run, siblings)) continue;
    removeRun(folder, run.runId);
    siblings.delete(run);
    total -= bytes;
    if (run.isImported) importedBytes -= bytes;
  }
}

interface SizedRun {
  folder: string;
  run: ListedRun;
  bytes: number;
  siblings: Set<ListedRun>;
}

function sizedRuns(folder: string): SizedRun[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = namesIn(folder);
  const bytesById = new Map<string, number>();
  for (const name of names) {
    const runId = name.slice(0, name.indexOf("."));
    const size = lstatSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
    bytesById.set(runId, (bytesById.get(runId) ?? 0) + size);
  }
  const siblings = new Set(runsAmong(names));
  return [...siblings].map((run) => ({
    folder,
    run,
    siblings,
    bytes: bytesById.get(run.runId) ?? 0,
  }));
}

/** A task's latest run stays, and so does any run without which a pass would count again. */
function isRemovable(run: ListedRun, kept: ReadonlySet<ListedRun>): boolean {
  const runs = [...kept];
  const latestFinished = runs.findLast(({ outcome }) => outcome !== "started");
  if (run === runs.at(-1) || run === latestFinished) return false;
  if (run === runs.findLast(({ isImported }) => !isImported)) return false;
  if (run.outcome === "passed") return true;

  const alike = runs.filter(
    (other) => run.fingerprint === null || other.fingerprint === run.fingerprint,
  );
  const isSuperseded = alike.some(
    (other) =>
      run.fingerprint !== null &&
      other.platform === run.platform &&
      other.outcome === "passed" &&
      oldestFirst(run, other) < 0,
  );
  const blocks = (other: ListedRun): boolean =>
    other.outcome === "passed" && (oldestFirst(other, run) < 0 || run.outcome === "failed");
  return isSuperseded || !alike.some(blocks);
}
