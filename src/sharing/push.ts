import { type BlobMaker, blobMaker } from "../git/data-commits.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import type { Scan } from "../inputs/scan.ts";
import { noteBranch } from "../project/note.ts";
import type { Project } from "../project/project.ts";
import { withCachedScan } from "../project/scans.ts";
import { Assessor } from "../status/assessor.ts";
import { notePath, readNote } from "../store/notes.ts";
import type { NoteProblem } from "./notes.ts";
import { type Outgoing, outgoingRuns } from "./outgoing.ts";
import { publish } from "./publish.ts";
import { EVIDENCE_REF, sharedPlace } from "./ref-layout.ts";
import { type RunProblem, type SharedRun, sharedRun } from "./shared-run.ts";

export interface PushOptions extends ScanObserver {
  /** A name or URL. By default, the remote that `git push` would use. */
  remote?: string | undefined;
  dryRun?: boolean | undefined;
}

export interface Push {
  version: 1;
  ok: true;
  root: string;
  remote: string;
  ref: string;
  dryRun: boolean;
  sent: SharedRun[];
  /** How many runs with the current fingerprints the remote had already. */
  alreadyThere: number;
  problems: RunProblem[];
  /** The branch whose note was sent, if one was. */
  notes: string[];
  noteProblems: NoteProblem[];
  /** How many old runs and notes were dropped from the ref. */
  expired: number;
}

/** Shares the runs with the current fingerprints, and the branch's note. It changes no record. */
export async function push(project: Project, options: PushOptions = {}): Promise<Push> {
  const { root, layout } = project;
  const dryRun = options.dryRun ?? false;
  const place = await sharedPlace(root, options.remote, "push");
  const blobOf = await blobMaker(place.ref.cwd);
  const { runs, problems } = await withCachedScan(project, options, (scan) =>
    gatherRuns(project, scan, blobOf),
  );
  const branch = await noteBranch(project);
  const read = branch === null ? undefined : readNote(layout, branch);
  const note = read?.kind === "intact" ? read.note : undefined;

  const published = await publish(place, { runs, note, blobOf }, { dryRun });
  const { sent, isNoteSent, expired } = published;
  const noteProblems: NoteProblem[] = [];
  const path = notePath(layout, branch);
  if (read?.kind === "damaged") noteProblems.push({ path, message: read.cause });
  if (published.isNoteInConflict) {
    const message = "the remote has a later note. To replace that, pull and write yours again";
    noteProblems.push({ path, message });
  }
  return {
    version: 1,
    ok: true,
    root,
    remote: place.ref.label,
    ref: EVIDENCE_REF,
    dryRun,
    sent: sent.map(({ task, name }) => sharedRun(task, name)),
    alreadyThere: runs.length - sent.length,
    problems,
    notes: isNoteSent && branch !== null ? [branch] : [],
    noteProblems,
    expired: expired.length,
  };
}

async function gatherRuns(project: Project, scan: Scan, blobOf: BlobMaker): Promise<Outgoing> {
  const assessor = new Assessor(project, scan);
  const all: Outgoing[] = [];
  for (const task of project.registry.tasks.values()) {
    const { current, deciding, passes } = await assessor.assess(task);
    const found = await outgoingRuns(project.layout, blobOf, {
      task: task.name,
      fingerprint: current.fingerprint,
      holding: passes.map(({ runId }) => runId),
      doubt: deciding.kind === "altered" ? `${deciding.file} cannot be trusted` : undefined,
    });
    all.push(found);
  }
  return {
    runs: all.flatMap(({ runs }) => runs),
    problems: all.flatMap(({ problems }) => problems),
  };
}
