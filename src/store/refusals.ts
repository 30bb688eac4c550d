import { randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { namesIn, readJsonIfIntact } from "../support/files.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";
import { conforms } from "./record.ts";

const MOST_KEPT = 200;
const FILE_NAME = /^\d+-[0-9a-f]{8}\.json$/;

const refusalSchema = z.looseObject({
  /** As it was asked for: it need not be registered. */
  task: z.string(),
  requestedAt: z.string(),
  code: z.string(),
  message: z.string(),
});

/** A request to run that started nothing. */
export type Refusal = z.infer<typeof refusalSchema>;

export function recordRefusal(layout: Layout, refusal: Refusal): void {
  try {
    prepareFolders(layout, layout.refusals);
    const fileName = `${Date.now()}-${randomBytes(4).toString("hex")}.json`;
    writeFileSync(join(layout.refusals, fileName), `${JSON.stringify(refusal)}\n`, { flag: "wx" });
    for (const old of fileNames(layout).slice(0, -MOST_KEPT)) {
      rmSync(join(layout.refusals, old), { force: true });
    }
  } catch {
    // In a read-only checkout the user should see the refusal, not an error about recording it.
  }
}

/** Oldest first. */
export function listRefusals(layout: Layout): Refusal[] {
  return fileNames(layout)
    .map((name) => readJsonIfIntact(join(layout.refusals, name)))
    .filter((refusal) => conforms(refusalSchema, refusal));
}

function fileNames(layout: Layout): string[] {
  return namesIn(layout.refusals)
    .filter((name) => FILE_NAME.test(name))
    .sort();
}
