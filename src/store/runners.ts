/**
 * A task's lock says who runs it now, but not that its runner will go on to other tasks. So each
 * runner keeps a folder while it works: a lock that shows it to be alive, a journal of the tasks
 * that it plans and finishes, and any request to stop. None of it decides a verdict.
 */

import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isAbsent, systemCode } from "../support/errors.ts";
import { namesIn, readIfPresent } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { writeFailure } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";
import { lockHolder, withLock } from "./lock.ts";
import { type Holder, liveness } from "./owner.ts";

/** How often a runner looks for a request, and a waiting command looks at the runners. */
export const POLL_MS = 100;
const WATCHER = "watch";

export interface RunnerPlan {
  tasks: string[];
  isWatcher: boolean;
}

/** How a runner keeps its plan up to date. */
export interface RunnerProgress {
  replan(tasks: string[]): void;
  finished(task: string): void;
}

/** `give-way` is asked only of a watcher. */
const STOP_REQUESTS = ["cancel", "give-way"] as const;
export type StopRequest = (typeof STOP_REQUESTS)[number];

export interface Runner extends RunnerPlan {
  folder: DiskPath;
  holder: Holder;
  /** False for one that cannot be seen from here, on another host for example. */
  isAlive: boolean;
}

/** Shows this process as a runner while `work` lasts. */
export async function asRunner<T>(
  layout: Layout,
  plan: RunnerPlan,
  onRequest: (request: StopRequest) => void,
  work: (progress: RunnerProgress) => Promise<T>,
): Promise<T> {
  const name = `${plan.isWatcher ? WATCHER : "run"}-${randomBytes(8).toString("hex")}`;
  const folder = join(runnersFolder(layout), name);
  prepareFolders(layout, folder);
  sweepDeadRunners(layout);
  const timer = setInterval(() => takeRequest(folder, onRequest), POLL_MS).unref();
  try {
    const result = await withLock(join(folder, "lock"), { waitMs: 0 }, () => {
      create(join(folder, "journal"), `plan ${plan.tasks.join(" ")}\n`);
      return work({
        replan: (tasks) => append(folder, `plan ${tasks.join(" ")}`),
        finished: (task) => append(folder, `finished ${task}`),
      });
    });
    if (result.kind === "held") throw new Error(`${folder} is new, and yet it is locked.`);
    return result.value;
  } finally {
    clearInterval(timer);
    remove(folder);
  }
}

/** Those not known to be dead, each with the tasks that it has yet to finish. */
export function listRunners(layout: Layout): Runner[] {
  return runnerFolders(layout).flatMap((folder) => {
    const holder = lockHolder(join(folder, "lock"));
    const life = holder && liveness(holder);
    if (!holder || life === "dead") return [];
    const isWatcher = basename(folder).startsWith(WATCHER);
    return [{ tasks: tasksLeft(folder), isWatcher, folder, holder, isAlive: life === "alive" }];
  });
}

/** Task names hold no spaces. */
function tasksLeft(folder: DiskPath): string[] {
  const lines = readIfPresent(join(folder, "journal"))?.toString().split("\n") ?? [];
  let left = new Set<string>();
  // What follows the last line break is still being written.
  for (const line of lines.slice(0, -1)) {
    const [word, ...tasks] = line.split(" ").filter(Boolean);
    if (word === "plan") left = new Set(tasks);
    else for (const task of tasks) left.delete(task);
  }
  return [...left];
}

/** Those of `tasks` that a live process is running, or that a runner has yet to run. */
export function activeAmong(layout: Layout, tasks: readonly string[]): string[] {
  const planned = new Set(
    listRunners(layout).flatMap((runner) => (runner.isAlive ? runner.tasks : [])),
  );
  return tasks.filter((task) => planned.has(task) || isLockedByLiveProcess(layout, task));
}

export function isLockedByLiveProcess(layout: Layout, task: string): boolean {
  const holder = lockHolder(layout.taskLock(task));
  return holder !== undefined && liveness(holder) === "alive";
}

/**
 * By a file, and not by a signal: the runner may be an MCP server or a program that uses the
 * library, which must live on, or in a sandbox where its pid means another process than here.
 */
export function askToStop({ folder }: Runner, request: StopRequest): void {
  create(join(folder, request), "");
}

export function hasUnreadRequest({ folder }: Runner): boolean {
  return STOP_REQUESTS.some((request) => existsSync(join(folder, request)));
}

export function hasEnded({ folder }: Runner): boolean {
  const holder = lockHolder(join(folder, "lock"));
  return holder === undefined || liveness(holder) === "dead";
}

function takeRequest(folder: DiskPath, onRequest: (request: StopRequest) => void): void {
  for (const request of STOP_REQUESTS.filter((name) => existsSync(join(folder, name)))) {
    remove(join(folder, request));
    onRequest(request);
  }
}

function append(folder: DiskPath, line: string): void {
  try {
    appendFileSync(join(folder, "journal"), `${line}\n`);
  } catch {
    // As after a check that ran `git clean -fdx`. The run matters more than those who wait for it.
  }
}

function sweepDeadRunners(layout: Layout): void {
  for (const folder of runnerFolders(layout)) {
    const holder = lockHolder(join(folder, "lock"));
    if (holder && liveness(holder) === "dead") remove(folder);
  }
}

function runnersFolder({ local }: Layout): DiskPath {
  return join(local, "runners");
}

function runnerFolders(layout: Layout): DiskPath[] {
  const runners = runnersFolder(layout);
  return namesIn(runners).map((name) => join(runners, name));
}

function create(file: DiskPath, text: string): void {
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    // The runner has just ended, or has been asked already.
    if (!isAbsent(error) && systemCode(error) !== "EEXIST") throw writeFailure(file, error);
  }
}

function remove(location: DiskPath): void {
  try {
    rmSync(location, { recursive: true, force: true });
  } catch {
    // What is left names no live process once we exit, and so is passed over.
  }
}
