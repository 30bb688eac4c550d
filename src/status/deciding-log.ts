import type { Project } from "../project/project.ts";
import { withCachedScan } from "../project/scans.ts";
import { taskNamed } from "../registry/select.ts";
import { CheckpointError } from "../support/errors.ts";
import { Assessor } from "./assessor.ts";

/** The id of the run that decides the task now. After a revert, that is not the latest one. */
export async function decidingRunId(project: Project, taskName: string): Promise<string | null> {
  const task = taskNamed(project.registry, taskName);
  try {
    const { run } = await withCachedScan(project, {}, (scan) =>
      new Assessor(project, scan).assess(task),
    );
    return run?.runId ?? null;
  } catch (error) {
    // A log has to stay readable when the inputs are not, as when one links out of the root.
    if (error instanceof CheckpointError) return null;
    throw error;
  }
}
