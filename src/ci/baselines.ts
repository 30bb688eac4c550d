import type { BaseComparison } from "../gate/compare.ts";
import { counterparts } from "../gate/weakening/counterparts.ts";
import type { Project } from "../project/project.ts";
import { THIS_PLATFORM } from "../registry/platforms.ts";
import { withRunnableContent } from "../run/clean/run-in-git.ts";
import { run } from "../run/run.ts";
import type { RunOptions } from "../run/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { pullAll } from "./private-history.ts";
import type { CiRemark } from "./types.ts";

/** The tasks that have no baseline, or one since which the base has changed what bears on them. */
export function lackingBaseline({ testCounts, baselines }: BaseComparison): string[] {
  const exact = new Set(baselines.flatMap(({ task, exact }) => (exact ? [task] : [])));
  return testCounts.map(({ task }) => task).filter((task) => !exact.has(task));
}

/** Into `store`, a project whose history is read for baselines and for nothing else. */
export async function pullBaselines(
  store: Project,
  tasks: string[],
  { signal }: RunOptions,
): Promise<CiRemark[]> {
  try {
    await pullAll(store, {
      signal,
      only: (task, { platform }) => tasks.includes(task) && platform === THIS_PLATFORM,
    });
    return [];
  } catch (error) {
    if (!(error instanceof CheckpointError) || signal?.aborted) throw error;
    // With no remote, nothing was ever pushed.
    return error.code === "usage" ? [] : [{ kind: "evidence-unread", cause: error.message }];
  }
}

/** A clean run of the merge base's own version of the tasks. Its failure is no fault of the work. */
export async function runBaselines(
  store: Project,
  tasks: string[],
  mergeBase: string,
  options: RunOptions,
): Promise<CiRemark[]> {
  const notRun = (task: string, cause: string): CiRemark => ({ kind: "base-not-run", task, cause });
  try {
    return await withRunnableContent(store.root, store.env, { rev: mergeBase }, async (stored) => {
      const project = { ...stored.project, layout: store.layout };
      const pairs = [...counterparts(project.registry, store.registry)];
      const names = pairs.flatMap(([name, task]) => (tasks.includes(task.name) ? [name] : []));
      const request = {
        ...options,
        tasks: names,
        profile: undefined,
        withNeeds: true,
        refuseManual: true,
      };
      const report = await run(project, request, { ...stored, project });
      return report.tasks
        .filter(({ name, executed, run }) => names.includes(name) && !(executed && run?.tests))
        .map(({ name, refusal, reasons }) =>
          notRun(name, refusal?.message ?? reasons[0]?.message ?? "it counted no tests"),
        );
    });
  } catch (error) {
    if (!(error instanceof CheckpointError) || options.signal?.aborted) throw error;
    return tasks.map((task) => notRun(task, error.message));
  }
}
