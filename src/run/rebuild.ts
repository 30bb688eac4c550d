import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { listTracked } from "../git/listing.ts";
import { Glob, matcherOf } from "../inputs/glob.ts";
import type { InputFile } from "../inputs/input-file.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { REGISTRY_PATH, type Rebuild, type Task } from "../registry/types.ts";
import { writeFailure } from "../store/durable.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { digestOf } from "../support/digest.ts";
import { CheckpointError } from "../support/errors.ts";
import { readJsonIfIntact } from "../support/files.ts";

// Make, Cargo, Maven and CMake decide what to compile by file times and by what they remember. A
// task's `rebuild` says which edits they follow, and how to make them start afresh after any other.

/** An editor writes a file and renames it within this time. `cp -p`, `mv` and `tar` set an older one. */
const LONGEST_SAVE_MS = 1000;
/** A package or a store of packages, but not a tool's `node_modules/.cache`. */
const INSTALLED_PACKAGE = /(^|\/)node_modules\/([^./][^/]*|\.(pnpm|bun|deno|store))$/;

const lastBuildSchema = z.object({
  /** A digest of all that must be as it was, if the tool is to be trusted. */
  unchanged: z.string(),
  /** When an input had last changed. It is read from the files, since the clock may differ from theirs. */
  newestChange: z.number(),
  finishedAt: z.number(),
});

type Environment = NonNullable<RunRecord["environment"]>;
type LastBuild = z.infer<typeof lastBuildSchema>;

export interface PreparedBuild {
  /** Those that force a rebuild, if one is due. */
  variables: Task["setEnv"];
  /** To be called once the command has exited by itself. */
  exited(code: number): void;
}

export type Rebuilder = (
  current: CurrentInputs,
  environment: Environment | undefined,
) => PreparedBuild;

/** Throws if `remove` covers anything but build products. */
export async function requireOnlyProducts(
  project: Project,
  task: string,
  { remove }: Rebuild,
  inputs: InputFile[],
): Promise<void> {
  if (remove.length === 0) return;
  const { root, registry } = project;
  const products = Glob.of(remove);
  const own = [REGISTRY_PATH, registry.state, `${registry.evidence}/runs`];
  const sources = [...inputs.map(({ path }) => path), ...(await listTracked(root)), ...own];
  const source = sources.find((path) => products.matches(path));
  if (source === undefined) return;
  throw new CheckpointError(
    "foreign-data",
    `${task} would remove ${source} before it builds, but that is an input, a record or tracked by git. Nothing was removed. ` +
      `Narrow "remove" in its "rebuild" or, if the file is generated, have git ignore it and stop tracking it.`,
  );
}

/** Starts the build afresh if something has changed that the build tool would miss. */
export function prepareBuild(
  project: Project,
  task: Task & { rebuild: Rebuild },
  { inputs, basis }: CurrentInputs,
  environment: Environment | undefined,
): PreparedBuild {
  const { remove, setEnv, incremental } = task.rebuild;
  const files = inputs.files();
  const isIncremental = matcherOf(incremental);
  // By time and not by content: a header that was changed and put back may have been compiled meanwhile.
  const stamps = files.map(({ path, ctimeMs, hash }) =>
    isIncremental(path) ? path : [path, ctimeMs, hash],
  );
  // Make does not notice another compiler, and CMake keeps the first that it found.
  const toolchain = environment?.parts
    .filter(({ kind }) => kind !== "outputs")
    .map(({ digest }) => digest);
  const { definition, env, tools } = basis;
  const unchanged = digestOf([project.root, definition, env, tools, toolchain ?? [], stamps]);
  const newestChange = files.reduce((newest, { ctimeMs }) => Math.max(newest, ctimeMs), 0);

  const location = lastBuildFile(project.layout, task.name);
  const last = lastBuildSchema.safeParse(readJsonIfIntact(location), { jitless: true }).data;
  const isDue = last?.unchanged !== unchanged || files.some((file) => isBackdated(file, last));
  if (isDue) {
    forgetLastBuild(project.layout, task.name);
    removeProducts(project.root, remove);
  } else {
    // A build that is cut short, as `--watch` does after an edit, may write an object from the old
    // source that is newer than the edit. So until it exits, every edit counts as made during it.
    save(location, { unchanged, newestChange, finishedAt: Number.MAX_SAFE_INTEGER });
  }
  const isForced = isDue && Object.keys(setEnv).length > 0;
  return {
    variables: isForced ? setEnv : {},
    exited(code) {
      // `make -B` stops at the first error, and leaves the remaining objects as old as they were.
      if (!isForced || code === 0)
        save(location, { unchanged, newestChange, finishedAt: Date.now() });
    },
  };
}

/** The task's next run will build afresh. */
export function forgetLastBuild(layout: Layout, task: string): void {
  rmSync(lastBuildFile(layout, task), { force: true, recursive: true });
}

function lastBuildFile(layout: Layout, task: string): string {
  return `${layout.builtFile(task)}.inputs`;
}

/** Whether it has changed since the last build, but bears a time from before its change. */
function isBackdated({ mtimeMs, ctimeMs }: InputFile, last: LastBuild): boolean {
  return (
    ctimeMs > last.newestChange &&
    (mtimeMs <= last.finishedAt || ctimeMs - mtimeMs > LONGEST_SAVE_MS)
  );
}

function removeProducts(root: string, patterns: string[]): void {
  for (const path of matchesOnDisk(root, patterns)) {
    try {
      rmSync(join(root, path), { recursive: true, force: true });
    } catch (error) {
      throw writeFailure(path, error);
    }
  }
}

/**
 * It follows no link, and so never leaves the root. Only a pattern that names `node_modules` reaches
 * into installed packages, since no build would bring their files back.
 */
function matchesOnDisk(root: string, patterns: string[]): string[] {
  const matches: string[] = [];
  const forPackages = Glob.of(patterns.filter((pattern) => pattern.includes("node_modules")));
  const folders = [{ path: "", glob: Glob.of(patterns) }];
  // The list grows as it is read.
  for (const { path, glob } of folders) {
    for (const entry of readdirSync(join(root, path), { withFileTypes: true })) {
      const inner = { path: path + entry.name, glob: glob.enter(entry.name.normalize()) };
      if (INSTALLED_PACKAGE.test(inner.path)) inner.glob = forPackages.at(inner.path.normalize());
      if (entry.name === ".git" || !inner.glob.isAlive) continue;
      if (inner.glob.isMatched) matches.push(inner.path);
      else if (entry.isDirectory()) folders.push({ ...inner, path: `${inner.path}/` });
    }
  }
  return matches;
}

function save(location: string, build: LastBuild): void {
  try {
    rmSync(location, { force: true });
    writeFileSync(location, JSON.stringify(build), { flag: "wx" });
  } catch {
    // Without this file, the next run only builds afresh.
  }
}
