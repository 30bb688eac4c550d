import { type ListedRun, listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { type Spared, surplusRuns } from "../store/prune.ts";
import { oldestFirst } from "../store/run-names.ts";
import { admit } from "./admit.ts";
import { type Offer, offersFor } from "./offers.ts";
import { countsElsewhere, type RunProblem, type SharedRun, sharedRun } from "./shared-run.ts";
import type { Source, Sourced } from "./shelf.ts";

export interface Intake {
  layout: Layout;
  task: string;
  keepRuns: number;
  isSpared: Spared;
}

export interface Arrivals {
  imported: SharedRun[];
  problems: Sourced<RunProblem>[];
}

/** Adds to the task's history what the sources have and pruning would keep. */
export async function importRuns(intake: Intake, sources: Source[]): Promise<Arrivals> {
  const { layout, task } = intake;
  const waiting = new Set(offersFor(task, sources, listRuns(layout, task)));
  const imported = new Map<string, SharedRun>();
  const problems = new Map<string, Sourced<RunProblem>>();
  // A pass that turns out damaged can make a failure matter again, so the choice is repeated.
  for (let due = choose(intake, waiting); due.length > 0; due = choose(intake, waiting)) {
    for (const offer of due) {
      waiting.delete(offer);
      const { label: runId, name, source } = offer;
      const { isImported, problem } = await admit(layout, task, offer);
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

/** Passes come last, newest first: wherever a pull is cut short, none is in ahead of its undoing. */
function choose({ layout, task, keepRuns, isSpared }: Intake, offers: Set<Offer>): Offer[] {
  const present = listRuns(layout, task);
  const all = new Map<string, ListedRun>();
  for (const { name } of offers) {
    if (countsElsewhere(name))
      all.set(name.runId, { ...name, isImported: true, isRejected: false });
  }
  for (const run of present) all.set(run.runId, run);
  const runs = [...all.values()].sort(oldestFirst);
  const surplus = new Set(surplusRuns(runs, keepRuns, isSpared).map(({ runId }) => runId));

  const due = [...offers].filter(({ name }) => !surplus.has(name.runId));
  const newestFirst = due.sort((a, b) => oldestFirst(b.name, a.name));
  const isPass = ({ name, fault }: Offer): boolean => name.outcome === "passed" && !fault;
  return [...newestFirst.filter((offer) => !isPass(offer)), ...newestFirst.filter(isPass)];
}
