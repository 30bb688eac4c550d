import { lstatSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../support/files.ts";
import { isLifted } from "../verdict/deciding-run.ts";
import { type ListedRun, removeRun, runsAmong } from "./history.ts";
import type { Layout } from "./layout.ts";
import { removable } from "./retention.ts";
import { nameWith, oldestFirst } from "./run-names.ts";
import { writeTombstone } from "./tombstones.ts";

const MOST_HISTORY_BYTES = 2 ** 30;

/** Says which runs stay whatever the limits. */
export type RunFilter = (run: ListedRun) => boolean;

/** Keeps `keepRuns` local runs of a task, and as many imported ones. */
export function pruneTask(
  layout: Layout,
  task: string,
  keepRuns: number,
  isSpared?: RunFilter,
): void {
  const folder = layout.runs(task);
  const runs = runsAmong(namesIn(folder));
  for (const run of surplusRuns(runs, keepRuns, isSpared)) discard(layout, folder, run, runs);
}

/** What pruning would remove of `runs`, which are oldest first. */
export function surplusRuns(
  runs: ListedRun[],
  keepRuns: number,
  isSpared?: RunFilter,
): ListedRun[] {
  const local = runs.filter((run) => !run.isImported);
  const imported = runs.filter((run) => run.isImported);
  const latest = latestOf(runs);
  const old = [...local.slice(0, -keepRuns), ...imported.slice(0, -keepRuns)];
  const unwanted = old.filter((run) => !latest.has(run) && !isSpared?.(run));
  return removable(unwanted, runs);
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
    // Imported runs that cannot go must not push local runs out, so their size is left aside.
    if (total - (run.isImported ? 0 : importedBytes) <= mostBytes) continue;
    const kept = [...siblings];
    if (latestOf(kept).has(run) || removable([run], kept).length === 0) continue;
    if (!discard(layout, folder, run, kept)) continue;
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

/** The runs that `state.json` may name, or that the next run has to order after. */
function latestOf(runs: readonly ListedRun[]): Set<ListedRun | undefined> {
  return new Set([
    runs.at(-1),
    runs.findLast(({ outcome, isRejected }) => outcome !== "started" && !isRejected),
    runs.findLast(({ isImported }) => !isImported),
  ]);
}

function discard(layout: Layout, folder: string, run: ListedRun, all: ListedRun[]): boolean {
  // A lifted failure still overrules the passes before it, but no longer later ones elsewhere.
  const outcome = isLifted(run, all) ? "lifted" : run.outcome;
  if (run.outcome !== "passed" && !writeTombstone(layout, folder, nameWith({ ...run, outcome })))
    return false;
  removeRun(folder, run.runId);
  return true;
}
