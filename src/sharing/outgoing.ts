import { type ListedRun, placeholderText, runsAmong } from "../store/history.ts";
import type { RunFiles } from "../store/imports.ts";
import type { Layout } from "../store/layout.ts";
import { countsElsewhere, mayHave, overrules } from "../verdict/deciding-run.ts";
import { MOST_RUN_BYTES } from "./ref-layout.ts";
import type { RunProblem } from "./shared-run.ts";
import { folderOnDisk } from "./source.ts";
import { type Validated, validateRun } from "./validate-run.ts";

export interface OutgoingRun {
  task: string;
  name: ListedRun;
  files: RunFiles;
  /** Made here and sound, so it may replace a copy on the ref that differs. */
  isOriginal: boolean;
}

export interface Outgoing {
  runs: OutgoingRun[];
  problems: RunProblem[];
}

export interface TaskToShare {
  task: string;
  fingerprint: string;
  /** Why none of the task's passes can be trusted here, if that is so. */
  doubt: string | undefined;
}

/**
 * The task's runs with the current fingerprint. A pass is never sent without the run that overrules
 * it: if that run cannot be sent, or would not count elsewhere, the pass stays here too.
 */
export async function outgoingRuns(
  layout: Layout,
  { task, fingerprint, doubt }: TaskToShare,
): Promise<Outgoing> {
  const folder = folderOnDisk(layout.runs(task));
  const runs = runsAmong([...folder.sizes.keys()]).filter((run) => mayHave(run, fingerprint));

  const outgoing: Outgoing = { runs: [], problems: [] };
  const unsent: { run: ListedRun; why: string }[] = [];
  let isLaterPassGoing = false;
  for (const name of runs.toReversed()) {
    const { runId, outcome } = name;
    const report = (code: RunProblem["code"], message: string): void =>
      void outgoing.problems.push({ task, runId, code, message });
    const keepHere = (why: string): void =>
      void unsent.push({ run: { ...name, outcome: "unverified" }, why });
    if (name.isRejected) {
      keepHere(`the later run ${runId} arrived damaged`);
      continue;
    }
    if (!countsElsewhere(name)) {
      if (!name.isImported) keepHere(`the later run ${runId} did not finish`);
      continue;
    }
    const whyItStays = doubt ?? unsent.find(({ run }) => overrules(run, name, runs))?.why;
    if (outcome === "passed" && whyItStays !== undefined) {
      if (!isLaterPassGoing) report("overruled", `this pass stays here, because ${whyItStays}`);
      continue;
    }

    const validated = await validateRun(folder, task, { name, mostBytes: MOST_RUN_BYTES });
    if (validated.kind !== "whole") {
      const code = validated.kind === "too-large" ? "too-large" : "damaged";
      const fate = outcome === "passed" ? "this pass stays here" : "only its outcome is shared";
      report(code, `${fate}, because ${validated.cause}`);
      if (outcome === "passed") {
        if (code === "damaged") keepHere(`the later run ${runId} is damaged`);
        continue;
      }
    }
    isLaterPassGoing ||= outcome === "passed";
    const isOriginal = !name.isImported && validated.kind !== "damaged";
    outgoing.runs.unshift({ task, name, files: filesOf(validated), isOriginal });
  }
  return outgoing;
}

function filesOf(validated: Validated): RunFiles {
  if (validated.kind !== "damaged") return validated.files;
  return { record: Buffer.from(placeholderText(validated.cause)), attachments: new Map() };
}
