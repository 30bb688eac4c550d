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
import type { CiOptions } from "./types.ts";

type Listener = CiOptions["onEvent"];

/** The files that name a run's environment, which a pull leaves behind. */
const OF_ENVIRONMENT = /\.(env-[^.]+|packages)$/;

/**
 * A listener for the job's runs. They build over whatever an earlier run had left in the checkout,
 * which has to be forgotten before they start, since the job may be killed.
 */
export function forgettingBuilds({ layout }: Project, onEvent: Listener): Listener {
  return (event) => {
    try {
      if (event.kind === "started") forgetBuilds(layout, event.task);
    } catch {
      // `adoptOwnRuns` tries again, and says why the checkout's records cannot be written.
    }
    return onEvent?.(event);
  };
}

function forgetBuilds(layout: Layout, task: string): void {
  forgetBuilt(layout, task);
  forgetLastBuild(layout, task);
}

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
      forgetBuilds(layout, task);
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
