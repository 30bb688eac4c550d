import { type ChangesDuringRun, changesDuring, rewrittenBetween } from "../inputs/changes.ts";
import { matcherOf } from "../inputs/glob.ts";
import type { Scan } from "../inputs/scan.ts";
import { untilSettled } from "../inputs/stamp.ts";
import { prerequisitesOf, withPrerequisites } from "../registry/graph.ts";
import type { Registry, Task } from "../registry/types.ts";

/** Says what has been written between the start of the watch and a later scan. */
export type InputWatch = (later: Scan) => Promise<ChangesDuringRun>;

/**
 * Call just before a check starts. The prerequisites' inputs are watched too: an edit that is undone
 * leaves their fingerprints as they were, but the check may have read it.
 */
export async function watchInputs(registry: Registry, task: Task, scan: Scan): Promise<InputWatch> {
  const needs = withPrerequisites(registry, prerequisitesOf(registry, task));
  for (const watched of [task, ...needs]) {
    await untilSettled((await scan.current(watched)).inputs.files());
  }

  return async (later) => {
    const isOutput = matcherOf(task.outputs);
    const inherited: string[][] = [];
    for (const need of needs) {
      const [before, after] = [await scan.current(need), await later.current(need)];
      const isGenerated = matcherOf(need.allowRewrite);
      const rewritten = rewrittenBetween(before.inputs, after.inputs);
      inherited.push(rewritten.filter((path) => !isOutput(path) && !isGenerated(path)));
    }
    const [before, after] = [await scan.current(task), await later.current(task)];
    const mayRewrite = matcherOf(task.allowRewrite);
    return changesDuring(before.inputs, after.inputs, mayRewrite, inherited.flat());
  };
}
