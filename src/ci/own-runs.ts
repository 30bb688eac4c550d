import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../project/project.ts";
import { forgetLastBuild } from "../run/rebuild.ts";
import { forgetBuilt } from "../store/built.ts";
import { shareWithWorktrees } from "../store/common-store.ts";
import { writeFailure } from "../store/durable.ts";
import { filesByRun, listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { namesIn } from "../support/files.ts";

/** The files that name a run's environment, which a pull leaves behind. */
const OF_ENVIRONMENT = /\.(env-[^.]+|packages)$/;

/**
 * Call once the job's history has been pulled into the project's. The runs that the job executed
 * were made in this checkout: left as pulled ones, their passes would hold in any environment.
 */
export async function adoptOwnRuns({ layout, registry }: Project, job: Layout): Promise<void> {
  for (const task of registry.tasks.keys()) {
    const own = listRuns(job, task).filter(({ isImported }) => !isImported);
    if (own.length === 0) continue;
    const files = filesByRun(namesIn(job.runs(task)));
    const pulled = new Set(listRuns(layout, task).map(({ runId }) => runId));
    try {
      // The job has built over whatever an earlier run had left here.
      forgetBuilt(layout, task);
      forgetLastBuild(layout, task);
      for (const { runId } of own.filter((run) => pulled.has(run.runId))) {
        for (const name of (files.get(runId) ?? []).filter((it) => OF_ENVIRONMENT.test(it)))
          copyFileSync(join(job.runs(task), name), join(layout.runs(task), name));
        rmSync(join(layout.runs(task), `${runId}.imported`), { force: true });
      }
    } catch (error) {
      throw writeFailure(layout.evidencePath, error);
    }
    // Where git's folder is read-only, the task's next run says so, or shares what was left out.
    await shareWithWorktrees(layout, task, Number.MAX_SAFE_INTEGER).catch(() => {});
  }
}
