import { readFileSync } from "node:fs";
import type { Project } from "../project/project.ts";
import { writeDurably } from "../store/durable.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import type { Layout } from "../store/layout.ts";
import { clearLock, withLock } from "../store/lock.ts";
import { agrees } from "../store/record.ts";
import {
  emptyState,
  examineState,
  type StateFile,
  stateError,
  withStateLock,
  writeState,
} from "../store/state.ts";
import { isAheadOf, latestIntactRun, restoreLatestLog } from "./restore.ts";

export interface Repair {
  version: 1;
  ok: true;
  root: string;
  /** Where the damaged state file now is. */
  setAside: string | null;
  /** This list and the following ones hold task names. */
  rebuilt: string[];
  restoredLogs: string[];
  lostLogs: string[];
  unlocked: string[];
  /** Left alone because their lock is held. */
  busy: string[];
}

/** Rebuilds `state.json` and the latest logs from history. It writes no run, so it makes no pass. */
export async function repair(project: Project, { unlock = false } = {}): Promise<Repair> {
  const { layout, registry, root } = project;
  const tasks = [...registry.tasks.keys()];
  // Refuses another tool's state file before any folder is created beside it.
  examineOwnState(layout);
  prepareFolders(layout, layout.taskLocks);
  const unlocked = unlock
    ? tasks.filter((task) => clearLock(layout.taskLock(task)) === "cleared")
    : [];
  if (unlock && clearLock(layout.stateLock) === "cleared") unlocked.push(layout.statePath);

  const { setAside, rebuilt } = await withStateLock(layout, () => rebuildState(layout, tasks));

  const logs = { restoredLogs: [] as string[], lostLogs: [] as string[], busy: [] as string[] };
  for (const task of tasks) {
    const result = await withLock(layout.taskLock(task), { waitMs: 0 }, async () => {
      const run = latestIntactRun(layout, task);
      return run && restoreLatestLog(layout, run);
    });
    if (result.kind === "held") logs.busy.push(task);
    else if (result.value === "restored") logs.restoredLogs.push(task);
    else if (result.value === "lost") logs.lostLogs.push(task);
  }
  return { version: 1, ok: true, root, setAside, rebuilt, ...logs, unlocked };
}

async function rebuildState(
  layout: Layout,
  tasks: string[],
): Promise<Pick<Repair, "setAside" | "rebuilt">> {
  const file = examineOwnState(layout);
  const state = file.kind === "whole" ? file.state : emptyState();

  const rebuilt: string[] = [];
  let losesSomething = file.kind === "damaged";
  for (const task of tasks) {
    const entry = state.tasks.get(task);
    const run = latestIntactRun(layout, task);
    if (!run || isAheadOf(entry, run) || (entry && agrees(entry, run))) continue;
    losesSomething ||= entry !== undefined && entry.status !== "running";
    state.tasks.set(task, run);
    rebuilt.push(task);
  }

  const setAside = losesSomething ? await copyAside(layout) : null;
  if (losesSomething || rebuilt.length > 0) await writeState(layout, state);
  return { setAside, rebuilt };
}

function examineOwnState(layout: Layout): StateFile {
  const file = examineState(layout);
  if (file.kind === "newer" || file.kind === "foreign") throw stateError(layout, file);
  return file;
}

/** A copy rather than a move, so that a crash in between leaves the file to be reported again. */
async function copyAside(layout: Layout): Promise<string> {
  const suffix = `.damaged-${new Date().toISOString().replace(/[:.]/g, "")}`;
  await writeDurably(layout.state + suffix, readFileSync(layout.state));
  return layout.statePath + suffix;
}
