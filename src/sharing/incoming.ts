import { type ListedRun, listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { type RunFilter, surplusRuns } from "../store/prune.ts";
import { oldestFirst } from "../store/run-names.ts";
import { countsElsewhere } from "../verdict/deciding-run.ts";
import { importFromSource } from "./import-run.ts";
import { type RunProblem, type SharedRun, sharedRun } from "./shared-run.ts";
import type { Source, Sourced } from "./source.ts";
import { runsInSources, type SourceRun } from "./source-runs.ts";

export interface ImportTarget {
  layout: Layout;
  task: string;
  keepRuns: number;
  isSpared: RunFilter;
}

export interface ImportResult {
  imported: SharedRun[];
  problems: Sourced<RunProblem>[];
}

/** Adds to the task's history what the sources have and pruning would keep. */
export async function importRuns(target: ImportTarget, sources: Source[]): Promise<ImportResult> {
  const { layout, task } = target;
  const waiting = new Set(runsInSources(task, sources, listRuns(layout, task)));
  const imported = new Map<string, SharedRun>();
  const problems = new Map<string, Sourced<RunProblem>>();
  // A failure may have been left out because a pass lifts it. If that pass is damaged, choose again.
  for (let due = choose(target, waiting); due.length > 0; due = choose(target, waiting)) {
    for (const incoming of due) {
      waiting.delete(incoming);
      const { label: runId, name, source } = incoming;
      const { isImported, problem } = await importFromSource(layout, task, incoming);
      if (isImported) imported.set(runId, sharedRun(task, name));
      if (problem) problems.set(runId, { task, runId, ...problem, source: source.label });
      // Another source had a good copy.
      else if (isImported) problems.delete(runId);
    }
  }
  const byId = (a: { runId: string }, b: { runId: string }): number => (a.runId < b.runId ? -1 : 1);
  return {
    imported: [...imported.values()].sort(byId),
    problems: [...problems.values()].sort(byId),
  };
}

/** Passes come last, so that a pull that is killed leaves no pass without the run that overruled it. */
function choose(
  { layout, task, keepRuns, isSpared }: ImportTarget,
  candidates: Set<SourceRun>,
): SourceRun[] {
  const present = listRuns(layout, task);
  const all = new Map<string, ListedRun>();
  for (const { name } of candidates) {
    if (countsElsewhere(name))
      all.set(name.runId, { ...name, isImported: true, isRejected: false });
  }
  for (const run of present) all.set(run.runId, run);
  const runs = [...all.values()].sort(oldestFirst);
  const surplus = new Set(surplusRuns(runs, keepRuns, isSpared).map(({ runId }) => runId));

  const due = [...candidates].filter(({ name }) => !surplus.has(name.runId));
  const newestFirst = due.sort((a, b) => oldestFirst(b.name, a.name));
  const isPass = ({ name, fault }: SourceRun): boolean => name.outcome === "passed" && !fault;
  return [...newestFirst.filter((incoming) => !isPass(incoming)), ...newestFirst.filter(isPass)];
}
