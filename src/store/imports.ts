import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../support/digest.ts";
import { writeDurably } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import { placeholderText, removeRun } from "./history.ts";
import type { Layout } from "./layout.ts";
import { writeManifest } from "./manifests.ts";
import type { RunName } from "./run-names.ts";

// The record is always written last: until it is there, the other files are no run at all.

/** The bytes of a run, as they were stored where it was made. */
export interface RunFiles {
  record: Buffer;
  /** By file name: its log, manifest and signature. */
  attachments: Map<string, Buffer>;
}

export async function importRun(
  layout: Layout,
  task: string,
  name: RunName,
  { record, attachments }: RunFiles,
  arrivedWith?: ReadonlySet<string>,
): Promise<void> {
  prepareFolders(layout, layout.runs(task));
  const marker = arrivedWith ? JSON.stringify([...arrivedWith]) : "";
  await writeDurably(layout.runFile(task, name.runId, "imported"), marker);
  await addAttachments(layout, task, attachments);
  await writeDurably(join(layout.runs(task), name.fileName), record);
}

export async function addAttachments(
  layout: Layout,
  task: string,
  attachments: RunFiles["attachments"],
): Promise<void> {
  const write = ([name, content]: [string, Buffer]): Promise<void> => {
    const location = join(layout.runs(task), name);
    if (!name.endsWith(".manifest")) return writeDurably(location, content);
    return writeManifest(layout, location, { hash: sha256(content), content });
  };
  await Promise.all([...attachments].map(write));
}

/** Holds the place of a run that arrived damaged. It reads as `record-altered`, for `cause`. */
export async function importPlaceholder(
  layout: Layout,
  task: string,
  name: RunName,
  cause: string,
): Promise<void> {
  prepareFolders(layout, layout.runs(task));
  await writeDurably(layout.runFile(task, name.runId, "rejected"), "");
  const record = Buffer.from(placeholderText(cause));
  await importRun(layout, task, name, { record, attachments: new Map() });
}

/** Once `original`, if there is one to keep, has been imported. */
export function removePlaceholder(
  layout: Layout,
  task: string,
  placeholder: RunName,
  original?: RunName,
): void {
  const folder = layout.runs(task);
  if (placeholder.runId !== original?.runId) {
    removeRun(folder, placeholder.runId);
    return;
  }
  if (placeholder.fileName !== original.fileName)
    rmSync(join(folder, placeholder.fileName), { force: true });
  rmSync(layout.runFile(task, placeholder.runId, "rejected"), { force: true });
}
