import { type ListedRun, runsAmong, standInText } from "../store/history.ts";
import type { RunFiles } from "../store/imports.ts";
import type { Layout } from "../store/layout.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { type Examined, examineRun } from "./examine.ts";
import { MOST_RUN_BYTES } from "./ref-layout.ts";
import { countsElsewhere, type RunProblem } from "./shared-run.ts";
import { folderShelf } from "./shelf.ts";

export interface Parcel {
  task: string;
  name: ListedRun;
  files: RunFiles;
  /** Made here and sound, so it may mend a copy on the ref that differs. */
  isOriginal: boolean;
}

export interface Outgoing {
  parcels: Parcel[];
  problems: RunProblem[];
}

export interface TaskToShare {
  task: string;
  fingerprint: string;
  /** Why none of the task's passes can be trusted here, if that is so. */
  doubt: string | undefined;
}

/**
 * The task's runs with the current fingerprint. Whatever ends a pass goes along, if need be as a bare
 * record or a stand-in; where it cannot, or would not count elsewhere, the pass stays here too.
 */
export async function outgoingRuns(
  layout: Layout,
  { task, fingerprint, doubt }: TaskToShare,
): Promise<Outgoing> {
  const shelf = folderShelf(layout.runs(task));
  const current = shortFingerprint(fingerprint);
  const newestFirst = runsAmong([...shelf.sizes.keys()])
    .filter((run) => (run.fingerprint ?? current) === current)
    .reverse();

  const outgoing: Outgoing = { parcels: [], problems: [] };
  let whyPassesStay = doubt;
  let isLaterPassGoing = false;
  for (const name of newestFirst) {
    const { runId, outcome } = name;
    const report = (code: RunProblem["code"], message: string): void =>
      void outgoing.problems.push({ task, runId, code, message });
    if (name.isRejected) {
      whyPassesStay ??= `the later run ${runId} arrived damaged`;
      continue;
    }
    if (!countsElsewhere(name)) {
      if (!name.isImported) whyPassesStay ??= `the later run ${runId} did not finish`;
      continue;
    }
    if (outcome === "passed" && whyPassesStay !== undefined) {
      if (!isLaterPassGoing) report("overruled", `this pass stays here, because ${whyPassesStay}`);
      continue;
    }

    const examined = await examineRun(shelf, task, { name, mostBytes: MOST_RUN_BYTES });
    if (examined.kind !== "whole") {
      const code = examined.kind === "too-large" ? "too-large" : "damaged";
      const fate = outcome === "passed" ? "this pass stays here" : "only its outcome is shared";
      report(code, `${fate}, because ${examined.cause}`);
      if (outcome === "passed") {
        if (code === "damaged") whyPassesStay = `the later run ${runId} is damaged`;
        continue;
      }
    }
    isLaterPassGoing ||= outcome === "passed";
    const isOriginal = !name.isImported && examined.kind !== "damaged";
    outgoing.parcels.unshift({ task, name, files: filesOf(examined), isOriginal });
  }
  return outgoing;
}

function filesOf(examined: Examined): RunFiles {
  if (examined.kind !== "damaged") return examined.files;
  return { record: Buffer.from(standInText(examined.cause)), companions: new Map() };
}
