import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileKind } from "../inputs/file-kinds.ts";
import { fileNameFor } from "../support/file-names.ts";
import { readJsonIfIntact } from "../support/files.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";

// The kinds of file that `audit --apply` left among a task's inputs, so that it is not suggested again.

function folderOf(layout: Layout): string {
  return join(layout.local, "needed-kinds");
}

export function readNeededKinds(layout: Layout, task: string): unknown[] {
  const kinds = readJsonIfIntact(join(folderOf(layout), fileNameFor(task)));
  return Array.isArray(kinds) ? kinds : [];
}

export function recordNeededKinds(layout: Layout, task: string, kinds: FileKind[]): void {
  try {
    prepareFolders(layout, folderOf(layout));
    writeFileSync(join(folderOf(layout), fileNameFor(task)), JSON.stringify(kinds));
  } catch {
    // Without this file, the suggestion is only repeated.
  }
}
