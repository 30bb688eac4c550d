import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { namesIn } from "../support/files.ts";
import { prepareFolders } from "./evidence-folder.ts";
import { runsAmong } from "./history.ts";
import type { Layout } from "./layout.ts";
import type { RunName } from "./run-names.ts";

// A pruned failure leaves a tombstone: an empty file of its name. Otherwise a later pull could
// bring back the pass that it overruled, from a remote that never heard of the failure.

const MOST_NAMES = 1000;

/** `runsFolder` is the task's folder in history. */
export function listTombstones(layout: Layout, runsFolder: string): RunName[] {
  return runsAmong(namesIn(folderFor(layout, runsFolder)));
}

/** False if the name could not be written, in which case the run has to stay. */
export function writeTombstone(layout: Layout, runsFolder: string, run: RunName): boolean {
  const folder = folderFor(layout, runsFolder);
  try {
    prepareFolders(layout, folder);
    const known = listTombstones(layout, runsFolder);
    if (known.some(({ fileName }) => fileName === run.fileName)) return true;
    for (const { fileName } of known.slice(0, 1 - MOST_NAMES)) rmSync(join(folder, fileName));
    writeFileSync(join(folder, run.fileName), "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}

function folderFor(layout: Layout, runsFolder: string): string {
  return join(layout.tombstones, basename(runsFolder));
}
