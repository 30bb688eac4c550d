import { posix } from "node:path";
import { parseDuration } from "../support/duration.ts";
import { withoutRepeats } from "../support/text.ts";
import type { RegistryFile, TaskFile } from "./keys.ts";
import type { Expect, Registry, Task } from "./types.ts";

const DEFAULT_MAX_LOG_BYTES = 256 * 2 ** 20;
const DEFAULT_KEEP_RUNS = 50;

/** Gives every way of writing the same registry one form. `order` lists the task names. */
export function normalizeRegistry(file: RegistryFile, order: string[]): Registry {
  const written = new Map(Object.entries(file.tasks));
  const tasks = order.map((name) => normalizeTask(name, written.get(name) ?? []));
  const profiles = Object.entries(file.profiles ?? {});
  return {
    tasks: new Map(tasks.map((task) => [task.name, task])),
    removed: Object.entries(file.removed ?? {}).map(([name, task]) => normalizeTask(name, task)),
    profiles: new Map(profiles.map(([name, members]) => [name.normalize(), names(members)])),
    state: normalizePath(file.state ?? "state.json"),
    evidence: normalizePath(file.evidence ?? "evidence"),
    exclude: entries(file.exclude),
    secrets: file.secrets ?? [],
    maxLogBytes: file.maxLogBytes ?? DEFAULT_MAX_LOG_BYTES,
    shareWorktrees: file.shareWorktrees ?? false,
    keepRuns: file.keepRuns ?? DEFAULT_KEEP_RUNS,
  };
}

function normalizeTask(name: string, written: TaskFile | string[]): Task {
  const task: TaskFile = Array.isArray(written) ? { argv: written } : written;
  const files = entries(task.files);
  return {
    name: name.normalize(),
    argv: task.argv,
    cwd: normalizePath(task.cwd ?? "."),
    files: files.every(isNegated) ? ["**", ...files] : files,
    optionalFiles: entries(task.optionalFiles),
    outputs: entries(task.outputs),
    allowRewrite: entries(task.allowRewrite),
    normalizeEol: task.normalizeEol ?? false,
    env: withoutRepeats(task.env ?? []),
    setEnv: { ...task.setEnv },
    tools: withoutRepeats(task.tools ?? []),
    needs: names(task.needs),
    expect: normalizeExpect(task.expect ?? {}),
    rebuild: task.rebuild && {
      incremental: entries(task.rebuild.incremental),
      remove: entries(task.rebuild.remove),
      setEnv: { ...task.rebuild.setEnv },
    },
    timeoutMs: parseDuration(task.timeout ?? ""),
    maxAgeMs: parseDuration(task.maxAge ?? ""),
    required: task.required ?? true,
    enabled: task.enabled ?? true,
    manual: task.manual ?? false,
    clean: task.clean ?? false,
    trackEnvironment: task.trackEnvironment ?? true,
    platforms: withoutRepeats(task.platforms ?? []),
    description: task.description,
  };
}

function normalizeExpect(written: NonNullable<TaskFile["expect"]>): Expect {
  const { output, forbid, junit, tap, trx, retries, minTests, maxSkipped } = written;
  const expect: Expect = {};
  if (output) expect.output = [output].flat();
  if (forbid) expect.forbid = [forbid].flat();
  if (junit) expect.junit = entries([junit].flat());
  if (tap) expect.tap = tap === true ? true : entries([tap].flat());
  if (trx) expect.trx = entries([trx].flat());
  if (retries) expect.retries = true;
  if (minTests !== undefined || junit || tap || trx) expect.minTests = minTests ?? 1;
  if (maxSkipped !== undefined) expect.maxSkipped = maxSkipped;
  return expect;
}

export function normalizePath(path: string): string {
  return posix.normalize(path.normalize().replaceAll("\\", "/")).replace(/(?<=[^:])\/$/, "");
}

export function normalizeEntry(entry: string): string {
  const path = normalizePath(isNegated(entry) ? entry.slice(1) : entry);
  const pattern = path === "." ? "**" : path;
  if (isNegated(entry)) return `!${pattern}`;
  // "./!notes" names a file; without the dot it would turn into an exclusion.
  return isNegated(pattern) ? `./${pattern}` : pattern;
}

export function isNegated(entry: string): boolean {
  return entry.startsWith("!");
}

function entries(written: string[] = []): string[] {
  return withoutRepeats(written.map(normalizeEntry));
}

function names(written: string[] = []): string[] {
  return withoutRepeats(written.map((name) => name.normalize()));
}
