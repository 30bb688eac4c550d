import { type ListedRun, listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { isFinished, isPass } from "../store/precedence.ts";
import { type RunFilter, surplusRuns } from "../store/prune.ts";
import { oldestFirst, type RunName } from "../store/run-names.ts";
import { RunImporter } from "./import-run.ts";
import { type RunProblem, type SharedRun, sharedRun } from "./shared-run.ts";
import type { Source, Sourced } from "./source.ts";
import { runsInSources, type SourceRun } from "./source-runs.ts";

export interface ImportTarget {
  layout: Layout;
  task: string;
  keepRuns: number;
  isSpared: RunFilter;
  isWanted: (run: RunName) => boolean;
}

export interface ImportResult {
  imported: SharedRun[];
  problems: Sourced<RunProblem>[];
}

/** Adds to the task's history what the sources have and pruning would keep. */
export async function importRuns(target: ImportTarget, sources: Source[]): Promise<ImportResult> {
  const { layout, task } = target;
  let present = listRuns(layout, task);
  const waiting = new Set(
    runsInSources(task, sources, present).filter(({ name }) => target.isWanted(name)),
  );
  const imported = new Map<string, SharedRun>();
  const problems = new Map<string, Sourced<RunProblem>>();
  // A failure may have been left out because a pass lifts it. If that pass is damaged, choose again.
  while (waiting.size > 0) {
    const due = nextToImport(target, present, waiting);
    if (due.length === 0) break;
    const importer = new RunImporter(layout, task, present);
    for (const incoming of due) {
      waiting.delete(incoming);
      const { label: runId, name, source } = incoming;
      const { isImported, problem } = await importer.add(incoming);
      if (isImported) imported.set(runId, sharedRun(task, name));
      if (problem) problems.set(runId, { task, runId, ...problem, source: source.label });
      // Another source had a good copy.
      else if (isImported) problems.delete(runId);
    }
    present = listRuns(layout, task);
  }
  const byId = (a: { runId: string }, b: { runId: string }): number => (a.runId < b.runId ? -1 : 1);
  return {
    imported: [...imported.values()].sort(byId),
    problems: [...problems.values()].sort(byId),
  };
}

/** Passes come last, so that a pull that is killed leaves no pass without the run that overruled it. */
function nextToImport(
  { keepRuns, isSpared }: ImportTarget,
  present: ListedRun[],
  candidates: Set<SourceRun>,
): SourceRun[] {
  const all = new Map<string, ListedRun>();
  for (const { name } of candidates) {
    // Until its record is read, a pass lifts nothing, and any other run may have seen every pass.
    const seen = (): Set<string> | undefined => (isPass(name) ? new Set() : undefined);
    const run = { ...name, isImported: true, isRejected: false, seen };
    if (isFinished(run)) all.set(run.runId, run);
  }
  for (const run of present) all.set(run.runId, run);
  const runs = [...all.values()].sort(oldestFirst);
  const surplus = new Set(surplusRuns(runs, keepRuns, isSpared).map(({ runId }) => runId));

  const due = [...candidates].filter(({ name }) => !surplus.has(name.runId));
  const newestFirst = due.sort((a, b) => oldestFirst(b.name, a.name));
  const isLast = ({ name, fault }: SourceRun): boolean => isPass(name) && !fault;
  return [...newestFirst.filter((incoming) => !isLast(incoming)), ...newestFirst.filter(isLast)];
}
