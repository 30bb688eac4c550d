import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import { type ListedRun, listRuns, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord, Status } from "../store/record.ts";
import { listRefusals, type Refusal } from "../store/refusals.ts";
import { because } from "../verdict/reasons.ts";
import { runnerOf } from "./find-run.ts";

/** One request to run a task, and what came of it. */
export interface HistoryEntry {
  task: string;
  at: string;
  /** Whether the request got past the refusals. */
  allowed: boolean;
  /** Whether a command was started. */
  executed: boolean;
  /** The run's own verdict when it ended, whatever has changed since. Null for a refusal. */
  status: Status | null;
  runId: string | null;
  imported: boolean;
  reasons: { code: string; message: string }[];
  /** Null for a refusal, and for a record that cannot be read. */
  run: RunRecord | null;
}

export interface History {
  version: 1;
  ok: true;
  root: string;
  /** Newest first. */
  entries: HistoryEntry[];
}

export function history(project: Project, taskName?: string): History {
  const { layout, registry, root } = project;
  const name = taskName?.normalize();
  const refused = listRefusals(layout).filter(({ task }) => name === undefined || task === name);
  // A name that was only ever refused has a history too.
  if (name !== undefined && refused.length === 0) taskNamed(registry, name);

  const tasks = [...registry.tasks.keys()].filter((task) => name === undefined || task === name);
  const timeline = [
    ...refused.map((refusal) => ({
      order: Date.parse(refusal.requestedAt),
      entry: ofRefusal(refusal),
    })),
    ...tasks.flatMap((task) => runsInTime(layout, task)),
  ];
  timeline.sort((a, b) => b.order - a.order);
  return { version: 1, ok: true, root, entries: timeline.map(({ entry }) => entry) };
}

/** Newest first. Dates place a task's runs among those of others, but cannot change their own order. */
function runsInTime(layout: Layout, task: string): { order: number; entry: HistoryEntry }[] {
  let order = Date.now();
  return listRuns(layout, task)
    .reverse()
    .map((run) => {
      const entry = entryOfRun(layout, task, run);
      order = Math.min(order, Date.parse(entry.at) || order);
      return { order, entry };
    });
}

function ofRefusal({ task, requestedAt, code, message }: Refusal): HistoryEntry {
  const nothingRan = { allowed: false, executed: false, status: null, runId: null, run: null };
  return { task, at: requestedAt, ...nothingRan, imported: false, reasons: [{ code, message }] };
}

export function entryOfRun(layout: Layout, task: string, name: ListedRun): HistoryEntry {
  const executed = name.fingerprint !== null && name.outcome !== "unstarted";
  const known = { task, allowed: true, executed, runId: name.runId, imported: name.isImported };
  const read = readRun(layout, task, name);
  if (read.kind === "damaged") {
    const reasons = [because.recordAltered("its record", read.cause)];
    return {
      ...known,
      at: new Date(name.order).toISOString(),
      status: "unverified",
      reasons,
      run: null,
    };
  }
  const run = read.record;
  const wasAbandoned = run.status === "running" && runnerOf(layout, run) !== "alive";
  const { status, reasons } = wasAbandoned
    ? { status: "unverified" as const, reasons: [because.interrupted()] }
    : run;
  return { ...known, at: run.startedAt, status, reasons, run };
}
