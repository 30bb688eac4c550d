import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isAbsent } from "../support/errors.ts";
import { namesIn, readJsonIfIntact } from "../support/files.ts";
import { prepareFolders } from "./evidence-folder.ts";
import { type ListedRun, runsAmong } from "./history.ts";
import type { Layout } from "./layout.ts";
import { nameWith } from "./run-names.ts";

// When a run that did not pass is pruned, its record is kept as a tombstone. Otherwise a later pull
// could bring back the pass that it overruled, from a remote that never heard of the failure.

const MOST_TOMBSTONES = 1000;

/** `runsFolder` is the task's folder in history. */
export function listTombstones(layout: Layout, runsFolder: string): ListedRun[] {
  const folder = folderFor(layout, runsFolder);
  return runsAmong(namesIn(folder), ({ fileName }) => readJsonIfIntact(join(folder, fileName)));
}

/** Moves the run's record out of history. False if it could not, in which case the run has to stay. */
export function moveToTombstone(
  layout: Layout,
  runsFolder: string,
  run: ListedRun,
  { isLifted }: { isLifted: boolean },
): boolean {
  const folder = folderFor(layout, runsFolder);
  const { fileName } = isLifted ? nameWith({ ...run, outcome: "lifted" }) : run;
  try {
    prepareFolders(layout, folder);
    renameSync(join(runsFolder, run.fileName), join(folder, fileName));
    return true;
  } catch (error) {
    // Another process has pruned it first.
    return isAbsent(error);
  }
}

export function dropOldTombstones(layout: Layout, runsFolder: string): void {
  for (const { fileName } of listTombstones(layout, runsFolder).slice(0, -MOST_TOMBSTONES)) {
    rmSync(join(folderFor(layout, runsFolder), fileName), { force: true, recursive: true });
  }
}

function folderFor(layout: Layout, runsFolder: string): string {
  return join(layout.tombstones, basename(runsFolder));
}
