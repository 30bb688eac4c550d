import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { belowPrefix, besideSources, doubtfulBytecode } from "../ecosystems/python/bytecode.ts";
import { listTracked } from "../git/listing.ts";
import { matcherOf } from "../inputs/glob.ts";
import type { InputFile } from "../inputs/input-file.ts";
import type { Scan } from "../inputs/scan.ts";
import { FINE_TICK_MS } from "../inputs/stamp.ts";
import { declaredEnvironment } from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import { writeFailure } from "../store/durable.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";
import type { Session } from "./session.ts";

const PYTHON_FILE = /\.py[iwc]?$/;

/**
 * Keeps the caches of Python, pytest and mypy, which go by whole seconds, from answering for an
 * earlier source. Any command may start them, so this holds for every task with Python sources.
 * Gives the variables that the check then needs.
 */
export async function preparePythonCaches(
  { project, copy }: Session,
  scan: Scan,
  task: Task,
  stop: AbortSignal,
): Promise<Task["setEnv"]> {
  const files = await pythonFilesOf(project, scan, task);
  const sources = files.filter(isOwnSource);
  if (sources.length === 0) return {};
  // A clean copy's files are all new, and nobody edits them.
  if (!copy) await untilSecondIsOver(sources, stop);

  const { root, env, layout } = project;
  const prefix = declaredEnvironment(task, env).PYTHONPYCACHEPREFIX;
  const doubtful = [
    ...doubtfulBytecode(sources, besideSources),
    ...(prefix ? doubtfulBytecode(sources, belowPrefix(resolve(root, task.cwd, prefix))) : []),
  ];
  if (doubtful.length === 0) return {};
  const mustStay = await whatMustStay(project, scan, task, files);
  if (!doubtful.some(mustStay) && tryToRemove(doubtful)) return {};

  // Python is sent to a folder of our own instead.
  remove(doubtfulBytecode(sources, belowPrefix(layout.bytecode)));
  return { PYTHONPYCACHEPREFIX: layout.bytecode };
}

/** Sources and bytecode among the task's inputs, and its prerequisites' inputs and outputs. */
async function pythonFilesOf(project: Project, scan: Scan, task: Task): Promise<InputFile[]> {
  // Tasks often share one list.
  const lists = new Set<InputFile[]>();
  for (const one of withPrerequisites(project.registry, [task])) {
    const { inputs } = await scan.current(one);
    const isBuilder = one.name !== task.name && one.outputs.length > 0;
    const outputs = isBuilder ? (await scan.outputs(one)).entries : [];
    for (const { files } of [...inputs.entries, ...outputs]) lists.add(files);
  }
  return [...lists].flatMap((files) => files.filter(({ path }) => PYTHON_FILE.test(path)));
}

/** Not an installed package's, even if a task builds those: the installer replaces its bytecode. */
function isOwnSource({ path }: InputFile): boolean {
  return !path.endsWith(".pyc") && !path.includes("/site-packages/");
}

/** Whatever the check caches from then on, a later save will bear another second. */
async function untilSecondIsOver(sources: InputFile[], stop: AbortSignal): Promise<void> {
  const now = Date.now();
  let overAt = 0;
  for (const { mtimeMs } of sources) {
    if (mtimeMs <= now + 1) overAt = Math.max(overAt, (Math.floor(mtimeMs / 1000) + 1) * 1000);
  }
  const waitMs = overAt + FINE_TICK_MS - now;
  if (waitMs > 0) await sleep(waitMs, undefined, { signal: stop }).catch(() => {});
}

/** Bytecode that is more than a cache: an input, tracked by git, or another task's output. */
async function whatMustStay(
  project: Project,
  scan: Scan,
  task: Task,
  files: InputFile[],
): Promise<(bytecode: DiskPath) => boolean> {
  const kept = new Set([...files.map(({ path }) => path), ...(await listTracked(project.root))]);
  const others = [...project.registry.tasks.values()].filter(({ name }) => name !== task.name);
  const outputMatchers = others.map(({ outputs }) => matcherOf(outputs));
  return (bytecode) => {
    const path = pathInside(scan.tree.top.location, bytecode)?.normalize();
    if (path === undefined) return false;
    return kept.has(path) || outputMatchers.some((isOutput) => isOutput(path));
  };
}

/** A container's root often owns `__pycache__`. */
function tryToRemove(files: DiskPath[]): boolean {
  try {
    remove(files);
    return true;
  } catch {
    return false;
  }
}

function remove(files: DiskPath[]): void {
  for (const file of files) {
    try {
      rmSync(file, { force: true });
    } catch (error) {
      throw writeFailure(file, error);
    }
  }
}
