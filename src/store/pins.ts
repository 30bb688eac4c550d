import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { fileNameFor } from "../support/file-names.ts";
import { readJsonIfIntact } from "../support/files.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";

const pinsSchema = z.object({
  runIds: z.array(z.string()),
  /** What they were chosen for, and from which runs, so that they need not be chosen at every run. */
  mergeBases: z.array(z.string()),
  considered: z.array(z.string()),
});

/** The runs of a task that pruning leaves, because the gate may compare with them. */
export type Pins = z.infer<typeof pinsSchema>;

export function readPins(layout: Layout, task: string): Pins | undefined {
  const pins = readJsonIfIntact(locationOf(layout, task));
  return pins === undefined ? undefined : pinsSchema.safeParse(pins, { jitless: true }).data;
}

export function pinnedRuns(layout: Layout, task: string): Set<string> {
  return new Set(readPins(layout, task)?.runIds);
}

export function writePins(layout: Layout, task: string, pins: Pins): void {
  prepareFolders(layout, dirname(locationOf(layout, task)));
  writeFileSync(locationOf(layout, task), JSON.stringify(pins));
}

function locationOf(layout: Layout, task: string): string {
  return join(layout.local, "pins", `${fileNameFor(task)}.json`);
}
