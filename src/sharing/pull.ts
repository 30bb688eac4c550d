import { rmSync } from "node:fs";
import { isAheadOf, latestIntactRun, restoreLatestLog } from "../history/restore.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import type { Project } from "../project/project.ts";
import { cachedScan, saveCache } from "../project/scans.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { withLock } from "../store/lock.ts";
import { removeUnusedManifests } from "../store/manifests.ts";
import { pruneTask } from "../store/prune.ts";
import { type RunName, shortFingerprint } from "../store/run-names.ts";
import { readState, updateState } from "../store/state.ts";
import { CheckpointError } from "../support/errors.ts";
import { fileNameFor, nameOfFile } from "../support/file-names.ts";
import { withoutRepeats } from "../support/text.ts";
import { sourcesIn } from "./folder-source.ts";
import { type ImportResult, type ImportTarget, importRuns } from "./incoming.ts";
import { importNotes, type NoteConflict, type NoteProblem } from "./notes.ts";
import { sharedPlace } from "./ref-layout.ts";
import { fetchRef, refSource } from "./ref-source.ts";
import type { Source, Sourced } from "./source.ts";

/** Long enough for another pull to finish with a task, and far too short for most checks. */
const LOCK_WAIT_MS = 1000;

export interface PullOptions extends ScanObserver {
  /** A name or URL. By default, the remote that `git pull` would use. */
  remote?: string | undefined;
  /** Folders to read instead of a remote. */
  from?: readonly string[] | undefined;
  /** What `from` is relative to; by default the root. */
  cwd?: string | undefined;
  /** Takes only these runs, and no notes. The caller must not leave out what overrules a pass. */
  only?: ((task: string, run: RunName) => boolean) | undefined;
}

export interface Pull extends ImportResult {
  version: 1;
  ok: true;
  root: string;
  /** The remote, or each evidence folder that was found. */
  sources: string[];
  /** The branches whose note changed. */
  notes: string[];
  noteProblems: Sourced<NoteProblem>[];
  noteConflicts: NoteConflict[];
  /** Tasks that the sources have runs of, and this registry lacks. */
  unknownTasks: string[];
  /** Running here. Their history has grown; the runner will write their state and log. */
  busy: string[];
}

/** Merges runs and notes from elsewhere. They prove results, but have built nothing here. */
export async function pull(project: Project, options: PullOptions = {}): Promise<Pull> {
  const { root, registry, layout } = project;
  // A damaged state is refused before anything is written.
  readState(layout);
  const sources = await openSources(project, options);
  const remaining = new Set(sources.flatMap(({ runs }) => [...runs.keys()]));

  const scan = cachedScan(project, options);
  const all: ImportResult[] = [];
  const busy: string[] = [];
  for (const task of registry.tasks.values()) {
    if (!remaining.delete(fileNameFor(task.name))) continue;
    const current = shortFingerprint((await scan.current(task)).fingerprint);
    const target: ImportTarget = {
      layout,
      task: task.name,
      keepRuns: registry.keepRuns,
      isSpared: ({ fingerprint }) => fingerprint === current,
      isWanted: (run) => options.only?.(task.name, run) ?? true,
    };
    const { isBusy, ...result } = await pullTask(target, sources);
    all.push(result);
    if (isBusy) busy.push(task.name);
  }
  removeUnusedManifests(layout);
  saveCache(project, scan.cache);

  const notes = await importNotes(layout, options.only ? [] : sources);
  return {
    version: 1,
    ok: true,
    root,
    sources: sources.map(({ label }) => label),
    imported: all.flatMap(({ imported }) => imported),
    problems: all.flatMap(({ problems }) => problems),
    notes: notes.branches,
    noteProblems: notes.problems,
    noteConflicts: notes.conflicts,
    unknownTasks: [...remaining].map(nameOfFile),
    busy,
  };
}

async function pullTask(
  target: ImportTarget,
  sources: Source[],
): Promise<ImportResult & { isBusy: boolean }> {
  const { layout, task, keepRuns, isSpared } = target;
  prepareFolders(layout, layout.taskLocks, layout.runs(task));
  const locked = await withLock(layout.taskLock(task), { waitMs: LOCK_WAIT_MS }, async () => {
    const result = await importRuns(target, sources);
    await adoptLatest(layout, task);
    pruneTask(layout, task, keepRuns, isSpared);
    return result;
  });
  if (locked.kind === "done") return { ...locked.value, isBusy: false };
  // The task is running. Adding runs needs no lock, and skipping them could hide a failure.
  return { ...(await importRuns(target, sources)), isBusy: true };
}

async function openSources(
  { root, registry }: Project,
  { remote, from = [], cwd = root }: PullOptions,
): Promise<Source[]> {
  if (from.length === 0) {
    const place = await sharedPlace(root, remote, "pull");
    return [refSource(place, await fetchRef(place))];
  }
  if (remote !== undefined) {
    const message = "Give either a remote or --from. For several folders, repeat --from.";
    throw new CheckpointError("usage", message);
  }
  return withoutRepeats(from).flatMap((folder) => sourcesIn(folder, cwd, registry));
}

/** If the task's latest run is an imported one, makes it so in `state.json` and the latest log. */
async function adoptLatest(layout: Layout, task: string): Promise<void> {
  const run = latestIntactRun(layout, task);
  const listed = listRuns(layout, task).find(({ runId }) => runId === run?.runId);
  if (!run || !listed?.isImported) return;
  const entry = readState(layout).tasks.get(task);
  if (isAheadOf(entry, run)) return;

  if (entry?.runId !== run.runId) await updateState(layout, ({ tasks }) => tasks.set(task, run));
  const hasLog = run.logHash !== null && (await restoreLatestLog(layout, run)) !== "lost";
  if (!hasLog) rmSync(layout.latestLog(task), { force: true });
}
