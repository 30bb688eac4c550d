import { rmSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { readJsonIfIntact } from "../support/files.ts";
import type { Layout } from "./layout.ts";
import { conforms } from "./record.ts";

const builtSchema = z.looseObject({
  runId: z.string(),
  fingerprint: z.string(),
  outputs: z.string(),
  environment: z.string().optional(),
});

/** What a task's last execution in this checkout left behind, if it passed. */
export type Built = z.infer<typeof builtSchema>;

export function readBuilt(layout: Layout, task: string): Built | undefined {
  const built = readJsonIfIntact(layout.builtFile(task));
  return conforms(builtSchema, built) ? built : undefined;
}

export function forgetBuilt(layout: Layout, task: string): void {
  rmSync(layout.builtFile(task), { force: true, recursive: true });
}

export function recordBuilt(layout: Layout, task: string, built: Built): void {
  try {
    writeFileSync(layout.builtFile(task), JSON.stringify(built), { flag: "wx" });
  } catch {
    // Without this file, a dependent only has the task built again.
  }
}
