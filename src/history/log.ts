import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { Hasher } from "../inputs/hasher.ts";
import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import { isOwn, type ListedRun, listRuns, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { StateEntry } from "../store/record.ts";
import { readState } from "../store/state.ts";
import { CheckpointError } from "../support/errors.ts";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";

const BLOCK_BYTES = 2 ** 16;

export interface LogFile {
  task: string;
  runId: string;
  /** Relative to the root. */
  path: RootPath;
  location: DiskPath;
  /** `unfinished` if no hash is recorded: the run goes on, or never ended. */
  condition: "intact" | "altered" | "unfinished";
}

/** A task's latest log, or that of the run whose id is or begins or ends with `runId`. */
export async function findLog(
  project: Project,
  taskName: string,
  runId?: string,
): Promise<LogFile> {
  const { layout, root } = project;
  const { name: task } = taskNamed(project.registry, taskName);
  const id = runId ?? latestOfOtherWorktree(layout, task)?.runId;
  const run = id === undefined ? latestRun(layout, task) : earlierRun(layout, task, id);
  const path =
    id === undefined ? layout.latestLogPath(task) : layout.runFilePath(task, run.runId, "log");

  const location = join(root, path);
  const file = layout.contains(location)
    ? await new Hasher().hashOne(location, path)
    : { cause: "it is a link" };
  if (!file || "cause" in file) {
    const message = `Cannot read ${path}: ${file?.cause ?? "it is missing"}. To make a new log, run: checkpoint run ${task}`;
    throw new CheckpointError("no-log", message);
  }
  const condition = file.hash === run.logHash ? "intact" : "altered";
  return {
    task,
    runId: run.runId,
    path,
    location,
    condition: run.logHash === null ? "unfinished" : condition,
  };
}

/** Whose log is meant when none is named: the run's own, the last to fail, or the last to run. */
export function taskOfInterest({ layout, registry }: Project, runId?: string): string {
  const names = [...registry.tasks.keys()];
  if (runId !== undefined) {
    const [owner, ...others] = names.filter((name) => runsFitting(layout, name, runId).length > 0);
    if (owner !== undefined && others.length === 0) return owner;
    const message = `"${runId}" is not the id of one run. List them with: checkpoint history`;
    throw new CheckpointError("unknown-run", message);
  }
  const { tasks } = readState(layout);
  // A run from a fast clock would otherwise be the last one until its date has come.
  const now = new Date().toISOString();
  const dateOf = ({ startedAt }: StateEntry): string => (startedAt > now ? "" : startedAt);
  const newestFirst = names
    .flatMap((name) => {
      const run = latestOfOtherWorktree(layout, name) ?? tasks.get(name);
      return run ? [{ name, run }] : [];
    })
    .sort((a, b) => dateOf(b.run).localeCompare(dateOf(a.run)));
  const { name } = newestFirst.find(({ run }) => run.status === "failed") ?? newestFirst[0] ?? {};
  if (name !== undefined) return name;
  throw new CheckpointError("no-log", "Nothing has run yet. Start with: checkpoint run");
}

/** The task's latest run, if only the common store of the worktrees has it. */
function latestOfOtherWorktree(layout: Layout, task: string): StateEntry | undefined {
  const name = layout.common && listRuns(layout, task).at(-1);
  const read = name && !isOwn(name) ? readRun(layout, task, name) : undefined;
  return read?.kind === "intact" ? read.record : undefined;
}

function runsFitting(layout: Layout, task: string, id: string): ListedRun[] {
  return listRuns(layout, task).filter(({ runId }) => runId.startsWith(id) || runId.endsWith(id));
}

/** History is written first, so after a crash it knows more than the state file. */
function latestRun(layout: Layout, task: string): Pick<StateEntry, "runId" | "logHash"> {
  const entry = readState(layout).tasks.get(task);
  const name = listRuns(layout, task).find(({ runId }) => runId === entry?.runId);
  const read = name && readRun(layout, task, name);
  if (read?.kind === "intact") return read.record;
  if (entry) return entry;
  throw new CheckpointError(
    "no-log",
    `${task} has not run yet, so it has no log. Run: checkpoint run ${task}`,
  );
}

function earlierRun(
  layout: Layout,
  task: string,
  id: string,
): Pick<StateEntry, "runId" | "logHash"> {
  const fitting = runsFitting(layout, task, id);
  const [name] = fitting;
  if (!name || fitting.length > 1) {
    const problem = name
      ? `"${id}" fits ${fitting.length} runs of ${task}`
      : `${task} has no run "${id}"`;
    throw new CheckpointError(
      "unknown-run",
      `${problem}. List them with: checkpoint history ${task}`,
    );
  }
  const read = readRun(layout, task, name);
  // A log whose record is damaged matches nothing that can be trusted.
  return read.kind === "intact" ? read.record : { runId: name.runId, logHash: "" };
}

/** The log's bytes, or those of its last `lines` lines. */
export function streamLog({ location }: LogFile, lines?: number): Readable {
  const fd = openSync(location, READ_WITHOUT_FOLLOWING);
  return createReadStream("", { fd, start: lines === undefined ? 0 : startOfTail(fd, lines) });
}

/** The end of a log as text: at most `lines` lines, and of those the last `mostBytes`. */
export function readLogEnd(
  { location }: Pick<LogFile, "location">,
  { lines, mostBytes }: { lines?: number | undefined; mostBytes: number },
): { text: string; isWhole: boolean } {
  const fd = openSync(location, READ_WITHOUT_FOLLOWING);
  try {
    const { size } = fstatSync(fd);
    const earliest = Math.max(0, size - mostBytes);
    const start = lines === undefined ? earliest : startOfTail(fd, lines, earliest);
    const bytes = Buffer.alloc(Math.max(0, size - start));
    const length = readSync(fd, bytes, 0, bytes.length, start);
    return { text: bytes.toString("utf8", 0, length), isWhole: start === 0 };
  } finally {
    closeSync(fd);
  }
}

export function startOfTail(fd: number, lines: number, earliest = 0): number {
  const { size } = fstatSync(fd);
  if (lines === 0) return size;
  const block = Buffer.alloc(BLOCK_BYTES);
  let breaksLeft = lines;
  // The last byte belongs to the last line, even if it is a line break.
  for (let end = size - 1; end > earliest; end -= BLOCK_BYTES) {
    const start = Math.max(earliest, end - BLOCK_BYTES);
    const length = readSync(fd, block, 0, end - start, start);
    for (let at = length - 1; at >= 0; at--) {
      if (block[at] === 0x0a && --breaksLeft === 0) return start + at + 1;
    }
  }
  return earliest;
}

export interface LogDocument extends Omit<LogFile, "location"> {
  version: 1;
  ok: true;
  /** The run that decides the task, which need not be this one. */
  decidingRunId: string | null;
  /** Whether `text` leaves out the beginning. */
  truncated: boolean;
  text: string;
}

export function logDocument(
  log: LogFile,
  decidingRunId: string | null,
  limits: Parameters<typeof readLogEnd>[1],
): LogDocument {
  const { task, runId, path, condition } = log;
  const { text, isWhole } = readLogEnd(log, limits);
  return {
    version: 1,
    ok: true,
    task,
    runId,
    decidingRunId,
    path,
    condition,
    truncated: !isWhole,
    text,
  };
}
