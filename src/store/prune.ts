import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { nameOfFile } from "../support/file-names.ts";
import { namesIn } from "../support/files.ts";
import { lazy, remembered } from "../support/memo.ts";
import {
  filesByRun,
  type ListedRun,
  removeFiles,
  runsInFolder,
  withCommonRuns,
} from "./history.ts";
import type { Layout } from "./layout.ts";
import { removeUnusedManifests } from "./manifests.ts";
import { pinnedRuns } from "./pins.ts";
import { areComparable, isFinished, isPass, Precedence } from "./precedence.ts";
import { removable } from "./retention.ts";
import { oldestFirst } from "./run-names.ts";
import { dropOldTombstones, moveToTombstone } from "./tombstones.ts";

const MOST_HISTORY_BYTES = 2 ** 30;

/** Says which runs stay whatever the limits. */
export type RunFilter = (run: ListedRun) => boolean;

/** One listing of a task's folder in history. */
interface TaskFolder {
  task: string;
  location: string;
  runs: ListedRun[];
  /** File names, by run id. */
  files: Map<string, string[]>;
}

interface SizedRun {
  folder: TaskFolder;
  run: ListedRun;
  bytes: number;
  isPinned: boolean;
}

/** Keeps `keepRuns` local runs of a task, and as many imported ones. */
export function pruneTask(
  layout: Layout,
  task: string,
  keepRuns: number,
  isSpared?: RunFilter,
): void {
  const folder = listFolder(layout.runs(task), task);
  const pinned = pinnedRuns(layout, task);
  const isKept: RunFilter = (run) => pinned.has(run.runId) || isSpared?.(run) === true;
  const surplus = surplusRuns(folder.runs, keepRuns, isKept);
  // A pulled failure may be all that overrules another worktree's pass.
  const all = layout.common && withCommonRuns(layout, task, folder.runs);
  discard(layout, folder, all ? removable(surplus, all) : surplus);
}

/** What pruning would remove of `runs`, which are oldest first. */
export function surplusRuns(
  runs: ListedRun[],
  keepRuns: number,
  isSpared?: RunFilter,
): ListedRun[] {
  const local = runs.filter((run) => !run.isImported);
  const imported = runs.filter((run) => run.isImported);
  const latest = lazy(() => latestOf(runs));
  const old = [...local.slice(0, -keepRuns), ...imported.slice(0, -keepRuns)];
  const unwanted = old.filter((run) => !latest().has(run) && !isSpared?.(run));
  return removable(unwanted, runs);
}

/** Holds all of history under the size limit. Imported runs go before any local one. */
export function pruneToSize(layout: Layout, mostBytes = MOST_HISTORY_BYTES): void {
  // Some of the chosen runs may have to stay, and then others are chosen in their place.
  const tried = new Set<string>();
  for (;;) {
    const chosen = runsOverLimit(sizedRuns(layout), mostBytes, tried);
    if (chosen.size === 0) break;
    for (const [folder, runs] of chosen) {
      for (const { runId } of runs) tried.add(join(folder.location, runId));
      discard(layout, folder, removable(runs, withCommonRuns(layout, folder.task, folder.runs)));
    }
  }
  removeUnusedManifests(layout);
  try {
    if (layout.common) pruneToSize(layout.common.layout, mostBytes);
  } catch {
    // Git's folder is read-only here. The run has said so, and has added nothing to it.
  }
}

function runsOverLimit(
  all: SizedRun[],
  mostBytes: number,
  tried: Set<string>,
): Map<TaskFolder, ListedRun[]> {
  let total = all.reduce((sum, { bytes }) => sum + bytes, 0);
  let importedBytes = all.reduce((sum, { run, bytes }) => sum + (run.isImported ? bytes : 0), 0);
  all.sort(
    (a, b) => Number(b.run.isImported) - Number(a.run.isImported) || oldestFirst(a.run, b.run),
  );

  const chosen = new Map<TaskFolder, ListedRun[]>();
  const latest = new Map<TaskFolder, Set<ListedRun | undefined>>();
  for (const { folder, run, bytes, isPinned } of all) {
    // Imported runs that cannot go must not push local runs out, so their size is left aside.
    if (total - (run.isImported ? 0 : importedBytes) <= mostBytes) continue;
    if (remembered(latest, folder, () => latestOf(folder.runs)).has(run)) continue;
    if (isPinned || tried.has(join(folder.location, run.runId))) continue;
    remembered(chosen, folder, () => []).push(run);
    total -= bytes;
    if (run.isImported) importedBytes -= bytes;
  }
  return chosen;
}

/** Runs that share a file, as they do a manifest, each count for an equal part of it. */
function sizedRuns(layout: Layout): SizedRun[] {
  const all: SizedRun[] = [];
  const sharers = new Map<string, { size: number; runs: SizedRun[] }>();
  for (const name of namesIn(layout.allRuns)) {
    const location = join(layout.allRuns, name);
    if (!statsOf(location)?.isDirectory()) continue;
    const folder = listFolder(location, nameOfFile(name));
    const pinned = pinnedRuns(layout, nameOfFile(name));
    for (const run of folder.runs) {
      const sized = { folder, run, bytes: 0, isPinned: pinned.has(run.runId) };
      all.push(sized);
      for (const file of folder.files.get(run.runId) ?? []) {
        const { size = 0, nlink = 1, ino } = statsOf(join(location, file)) ?? {};
        if (nlink === 1) sized.bytes += size;
        else remembered(sharers, `${ino} ${size}`, () => ({ size, runs: [] })).runs.push(sized);
      }
    }
  }
  for (const { size, runs } of sharers.values()) {
    for (const sized of runs) sized.bytes += size / runs.length;
  }
  return all;
}

function statsOf(location: string): Stats | undefined {
  return lstatSync(location, { throwIfNoEntry: false });
}

function listFolder(location: string, task: string): TaskFolder {
  const names = namesIn(location);
  return { task, location, runs: runsInFolder(location, task, names), files: filesByRun(names) };
}

/** The runs that `state.json` may name, or that the next run has to order after. */
function latestOf(runs: readonly ListedRun[]): Set<ListedRun | undefined> {
  return new Set([
    runs.at(-1),
    runs.findLast(({ outcome, isRejected }) => outcome !== "started" && !isRejected),
    runs.findLast(({ isImported }) => !isImported),
    // Checking fifty commits must not cost the working tree its pass.
    runs.findLast((run) => !run.isImported && !run.isFromGit?.()),
  ]);
}

function discard(layout: Layout, { location, runs, files }: TaskFolder, going: ListedRun[]): void {
  const precedence = new Precedence(runs);
  // After a pass in another environment, a failure still stands in its own.
  const isLifted = (run: ListedRun): boolean => {
    const pass = precedence.liftedBy(run);
    return pass !== undefined && (run.outcome !== "failed" || areComparable(run, pass));
  };
  // Asked first, since the answer is in the records of passes that are about to go.
  const lifted = new Set(going.filter((run) => !isPass(run) && isFinished(run) && isLifted(run)));
  for (const run of going) {
    const mayGo =
      isPass(run) || moveToTombstone(layout, location, run, { isLifted: lifted.has(run) });
    if (mayGo) removeFiles(location, files.get(run.runId) ?? []);
  }
  if (!going.every(isPass)) dropOldTombstones(layout, location);
}
