import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../project/project.ts";
import { writeFailure } from "../store/durable.ts";
import { CheckpointError } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { hasRuns } from "./private-history.ts";

// What a `work` job hands to the gate. The two kinds of run stay apart, since a baseline may have
// been pushed by anyone and must never count as a pass.

export type OutputPart = "checked" | "baseline";

/** Whatever was in it before would travel as this job's work. */
export function requireEmptyOutput(folder: DiskPath): void {
  if (namesIn(folder).length === 0) return;
  throw new CheckpointError(
    "usage",
    `--output ${folder} is not empty. Name a new folder, outside the checkout.`,
  );
}

export function writeOutput(folder: DiskPath, part: OutputPart, { layout }: Project): void {
  try {
    mkdirSync(join(folder, part), { recursive: true });
    if (hasRuns(layout.evidence))
      cpSync(layout.allRuns, join(folder, part, "runs"), { recursive: true });
  } catch (error) {
    throw writeFailure(folder, error);
  }
}

/** Each of `folders` is one job's output, or holds those of several, as a download leaves them. */
export function outputsIn(folders: readonly DiskPath[], part: OutputPart): DiskPath[] {
  const jobs = folders.flatMap((folder) =>
    existsSync(join(folder, "checked", "runs"))
      ? [folder]
      : namesIn(folder)
          .sort()
          .map((name) => join(folder, name)),
  );
  return jobs.map((job) => join(job, part)).filter(hasRuns);
}
