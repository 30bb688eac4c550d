import type { BlobMaker, NewBlob } from "../git/data-commits.ts";
import { type ListedRun, listRuns, placeholderText } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { isFinished, isPass, mayShareInputs, Precedence } from "../store/precedence.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { CheckpointError } from "../support/errors.ts";
import { canDecide, decidingRun } from "../verdict/deciding-run.ts";
import { MOST_RUN_BYTES } from "./ref-layout.ts";
import type { RunProblem } from "./shared-run.ts";
import { folderOnDisk, type ReadableFolder } from "./source.ts";
import { type Validated, validateRun } from "./validate-run.ts";

export interface OutgoingRun {
  task: string;
  name: ListedRun;
  /** By file name. */
  files: Map<string, NewBlob>;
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
  /** The ids of the passes that hold here. */
  holding: string[];
  /** Why none of the task's passes can be trusted here, if that is so. */
  doubt: string | undefined;
}

/**
 * The task's runs with the current fingerprint. A pass is never sent without the run that overrules
 * it: if that run cannot be sent, or would not count elsewhere, the pass stays here too.
 */
export async function outgoingRuns(
  layout: Layout,
  blobOf: BlobMaker,
  share: TaskToShare,
): Promise<Outgoing> {
  const { task, fingerprint, doubt } = share;
  const current = { fingerprint: shortFingerprint(fingerprint) };
  const runs = listRuns(layout, task).filter(
    (run) => canDecide(run) && mayShareInputs(run, current),
  );
  const commonFolders = new Set(runs.flatMap(({ commonFolder }) => commonFolder ?? []));
  const folder = folderOnDisk(layout.runs(task), ...commonFolders);
  const precedence = new Precedence(runs);
  const cannotGo = (run: ListedRun): boolean => run.isRejected || !isFinished(run);
  const unsent = runs.filter(cannotGo).map((run) => {
    return { run, fault: run.isRejected ? "arrived damaged" : "did not finish" };
  });
  const whyItStays = (pass: ListedRun): string | undefined => {
    const found = unsent.findLast(({ run }) => precedence.overrules(run, pass));
    return found && `the later run ${found.run.runId} ${found.fault}`;
  };

  const outgoing: Outgoing = { runs: [], problems: [] };
  let isLaterPassGoing = false;
  for (const name of runs.filter((run) => !cannotGo(run)).reverse()) {
    const { runId } = name;
    const report = (code: RunProblem["code"], message: string): void =>
      void outgoing.problems.push({ task, runId, code, message });
    const why = isPass(name) ? (doubt ?? whyItStays(name)) : undefined;
    if (why !== undefined) {
      if (!isLaterPassGoing) report("overruled", `this pass stays here, because ${why}`);
      continue;
    }

    const validated = await validateRun(folder, task, { name, mostBytes: MOST_RUN_BYTES });
    if (validated.kind !== "whole") {
      const code = validated.kind === "too-large" ? "too-large" : "damaged";
      const fate = isPass(name) ? "this pass stays here" : "only its outcome is shared";
      report(code, `${fate}, because ${validated.cause}`);
      if (isPass(name) && code === "damaged") {
        // It may have been a failure, so it holds back the older passes.
        unsent.push({ run: { ...name, outcome: "unverified" }, fault: "is damaged" });
      }
      if (isPass(name)) continue;
    }
    isLaterPassGoing ||= isPass(name);
    const isOriginal = !name.isImported && validated.kind !== "damaged";
    outgoing.runs.push({ task, name, files: blobsOf(name, validated, folder, blobOf), isOriginal });
  }
  outgoing.runs.reverse();
  const going = outgoing.runs.map(({ name }) => name);
  const problem = passOverruledElsewhere(going, share);
  if (problem) outgoing.problems.push(problem);
  return outgoing;
}

/** Only here is it known that the failure was in an environment that has since been left. */
function passOverruledElsewhere(
  going: ListedRun[],
  { task, fingerprint, holding }: TaskToShare,
): RunProblem | undefined {
  const pass = going.find(({ runId }) => holding.includes(runId));
  const deciding = decidingRun(going, fingerprint);
  if (!pass || !deciding || isPass(deciding) || deciding.platform !== pass.platform)
    return undefined;
  const command = `checkpoint run ${task}${deciding.isClean?.() ? " --clean" : ""}`;
  const message = `this pass holds here, but for others run ${deciding.runId}, from another environment, overrules it. Run ${command}, and push again`;
  return { task, runId: pass.runId, code: "overruled", message };
}

function blobsOf(
  { fileName }: ListedRun,
  validated: Validated,
  folder: ReadableFolder,
  blobOf: BlobMaker,
): Map<string, NewBlob> {
  if (validated.kind === "damaged") {
    return new Map([[fileName, blobOf(Buffer.from(placeholderText(validated.cause)))]]);
  }
  const blobs = new Map([[fileName, blobOf(validated.files.record)]]);
  for (const [name, bytes] of validated.files.attachments) {
    blobs.set(name, blobOf(bytes, readerOf(folder, name)));
  }
  return blobs;
}

/** If the file has changed by then, git finds no blob of the validated id, and refuses the commit. */
function readerOf(folder: ReadableFolder, name: string): NewBlob["read"] {
  return async () => {
    const bytes = (await folder.read([name])).get(name);
    if (Buffer.isBuffer(bytes)) return bytes;
    const message = `${name} was pruned or changed during the push. Nothing was sent; try again.`;
    throw new CheckpointError("git-failed", message);
  };
}
