import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeDurably } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import { type ListedRun, removeRun, standInText } from "./history.ts";
import type { Layout } from "./layout.ts";
import type { RunName } from "./run-names.ts";

// The record is always written last: until it is there, the other files are no run at all.

/** The bytes of a run, as they were stored where it was made. */
export interface RunFiles {
  record: Buffer;
  /** By file name: its log, manifest and signature. */
  companions: Map<string, Buffer>;
}

export async function importRun(
  layout: Layout,
  task: string,
  name: RunName,
  { record, companions }: RunFiles,
): Promise<void> {
  prepareFolders(layout, layout.runs(task));
  await writeDurably(layout.runFile(task, name.runId, "imported"), "");
  await addCompanions(layout, task, companions);
  await writeDurably(join(layout.runs(task), name.fileName), record);
}

export async function addCompanions(
  layout: Layout,
  task: string,
  companions: RunFiles["companions"],
): Promise<void> {
  await Promise.all(
    [...companions].map(([name, bytes]) => writeDurably(join(layout.runs(task), name), bytes)),
  );
}

/** Holds the place of a run that arrived damaged. It reads as `record-altered`, for `cause`. */
export async function importStandIn(
  layout: Layout,
  task: string,
  name: RunName,
  cause: string,
): Promise<void> {
  prepareFolders(layout, layout.runs(task));
  await writeDurably(layout.runFile(task, name.runId, "rejected"), "");
  const record = Buffer.from(standInText(cause));
  await importRun(layout, task, name, { record, companions: new Map() });
}

/** Once `original`, if there is one to keep, has been imported. */
export function removeStandIn(
  layout: Layout,
  task: string,
  standIn: ListedRun,
  original?: RunName,
): void {
  const folder = layout.runs(task);
  if (standIn.runId !== original?.runId) {
    removeRun(folder, standIn.runId);
    return;
  }
  if (standIn.fileName !== original.fileName)
    rmSync(join(folder, standIn.fileName), { force: true });
  rmSync(layout.runFile(task, standIn.runId, "rejected"), { force: true });
}
