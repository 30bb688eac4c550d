import { randomInt } from "node:crypto";
import { linkSync, lstatSync, rmSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { renameWithRetries } from "../platform/index.ts";
import { CheckpointError, isAbsent, systemCode } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { diagnoseWrite } from "../support/write-errors.ts";
import { syncFolder, writeDurably } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import { filesByRun, type ListedRun, runsInFolder } from "./history.ts";
import type { CommonStore, Layout } from "./layout.ts";
import { isFinished, isPass } from "./precedence.ts";
import { pruneTask, surplusRuns } from "./prune.ts";
import { oldestFirst } from "./run-names.ts";
import { listTombstones } from "./tombstones.ts";

// With `shareWorktrees`, each finished run is also linked into a store in git's common folder, which
// `listRuns` reads. No lock is needed: a run's files never change, and its record appears last.

const ABANDONED_AFTER_MS = 60 * 60_000;
/** An earlier stage of the record, or a temporary file. */
const NOT_FINAL = /\.started\.json$|\.\d+$/;

/** Throws, with the cause as its message, if the store cannot be written and a worktree will miss it. */
export async function shareWithWorktrees(
  layout: Layout,
  task: string,
  keepRuns: number,
): Promise<void> {
  const { common } = layout;
  if (!common) return;
  try {
    await addLackingRuns(layout, common, task, keepRuns);
  } catch (error) {
    // Some agents' sandboxes always keep `.git` read-only, and most clones have one worktree.
    if (worktreeCount(common) === 1) return;
    const { cause } = diagnoseWrite(
      error instanceof CheckpointError ? (error.cause ?? error) : error,
    );
    throw new Error(`cannot write to ${common.layout.root}: ${cause}`);
  }
}

/**
 * Adds the task's runs that were made in this worktree and that the common store lacks. Besides the
 * newest, those are runs from before the key was set, or whose runner was killed just before this.
 */
async function addLackingRuns(
  layout: Layout,
  common: CommonStore,
  task: string,
  keepRuns: number,
): Promise<void> {
  const [from, to] = [layout.runs(task), common.layout.runs(task)];
  prepareFolders(common.layout, to);
  const keep = keepRuns * worktreeCount(common);

  const [names, commonNames] = [namesIn(from), namesIn(to)];
  const present = runsInFolder(to, task, commonNames);
  const known = new Set([...present, ...listTombstones(common.layout, to)].map(idOf));
  const lacking = runsInFolder(from, task, names).filter(
    (run) => isFinished(run) && !run.isImported && !known.has(run.runId),
  );
  // A pass that pruning has dropped from the store is not put back. Failures leave a tombstone.
  const surplus = new Set(surplusRuns([...present, ...lacking].sort(oldestFirst), keep));
  const passes = lacking.filter((run) => isPass(run) && !surplus.has(run));

  const files = filesByRun(names);
  // Passes come last, so that no worktree sees one without the failure that overruled it.
  for (const { runId, fileName } of [...lacking.filter((run) => !isPass(run)), ...passes]) {
    await writeDurably(common.layout.runFile(task, runId, "worktree"), `${common.worktree}\n`);
    const attachments = (files.get(runId) ?? []).filter(
      (name) => name !== fileName && !NOT_FINAL.test(name),
    );
    for (const name of [...attachments, fileName])
      await linkOrCopy(join(from, name), join(to, name));
  }
  syncFolder(to);
  removeOrphans(to, commonNames, new Set([...present, ...lacking].map(idOf)));
  pruneTask(common.layout, task, keep);
}

function worktreeCount({ gitDir }: CommonStore): number {
  return 1 + namesIn(join(gitDir, "worktrees")).length;
}

/** A link stores the log once. A worktree on another disk gets a copy. */
async function linkOrCopy(from: DiskPath, to: DiskPath): Promise<void> {
  try {
    linkSync(from, to);
  } catch (error) {
    // It is there from an attempt that was killed, or it is a log that the check has deleted.
    if (systemCode(error) === "EEXIST" || isAbsent(error)) return;
    const temporary = `${to}.${randomInt(2 ** 32)}`;
    try {
      await copyFile(from, temporary);
      await renameWithRetries(temporary, to);
    } finally {
      await rm(temporary, { force: true });
    }
  }
}

/** The files of a run whose record never followed. A link keeps the mtime, but sets the ctime. */
function removeOrphans(folder: DiskPath, names: string[], runIds: Set<string>): void {
  for (const [runId, files] of filesByRun(names)) {
    if (runIds.has(runId)) continue;
    for (const location of files.map((name) => join(folder, name))) {
      const stats = lstatSync(location, { throwIfNoEntry: false });
      if (stats?.isFile() && Date.now() - stats.ctimeMs > ABANDONED_AFTER_MS) {
        rmSync(location, { force: true });
      }
    }
  }
}

function idOf({ runId }: ListedRun): string {
  return runId;
}
