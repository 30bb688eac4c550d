import { basename } from "node:path";
import { matcherOf } from "../inputs/glob.ts";
import { untilSettled } from "../inputs/stamp.ts";
import { findExecutable } from "../platform/index.ts";
import type { Task } from "../registry/types.ts";
import type { EnvironmentPart } from "../store/environment.ts";
import { statAt } from "../support/optional-files.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";
import { changedParts, type PartChange } from "./compare.ts";
import { installsItself } from "./installing-checks.ts";
import type { CurrentEnvironment, EnvironmentReader } from "./reader.ts";

export interface EnvironmentDuringRun {
  /** Parts that are not as they were when the run started. */
  changed: PartChange[];
  /** Parts that were written to, and are as they were. The check may have seen something else. */
  rewritten: Pick<EnvironmentPart, "kind" | "name">[];
}

/** Says what has happened to the environment between the start of the watch and `after`. */
export type EnvironmentWatch = (after: CurrentEnvironment) => EnvironmentDuringRun;

/** Call just before a check starts. What the check itself installs is left to change. */
export async function watchEnvironment(
  reader: EnvironmentReader,
  task: Task,
  before: CurrentEnvironment,
): Promise<EnvironmentWatch> {
  const check = reader.checkOf(task);
  const { ecosystems, reachedCommands } = reader.toolchainOf(task);
  const installing = [...ecosystems.keys()].filter((ecosystem) => {
    const installs = before.installs.filter((install) => install.ecosystem === ecosystem);
    const locations = installs.map(({ location }) => location);
    return installsItself(task, check, ecosystem, reachedCommands(), locations);
  });
  const isOwnWork = (part: EnvironmentPart, { installs }: CurrentEnvironment): boolean =>
    installing.some((ecosystem) => {
      if (part.kind === "settings") return ecosystem.lockfiles.includes(basename(part.name));
      if (part.kind === "program")
        return ecosystem.hasInstalled?.(reader.locate(part.location ?? ""));
      return installs.some((it) => it.ecosystem === ecosystem && it.name === part.name);
    });

  const mayRewrite = matcherOf(task.allowRewrite);
  const watched = [
    ...before.environment.parts
      .filter((part) => !isOwnWork(part, before) && !(part.location && mayRewrite(part.location)))
      .map((part) => ({ ...part, files: filesOf(part, before, reader) })),
    ...task.tools.map((name) => {
      const file = findExecutable(name, check.cwd, check.env);
      const isSpared = !file || mayRewrite(pathInside(check.root, file) ?? "..");
      return { kind: "program" as const, name, files: isSpared ? [] : [file] };
    }),
  ].map(({ kind, name, files }) => ({ kind, name, files, stamps: stampsOf(files) }));
  await untilSettled(watched.flatMap(({ files }) => files.flatMap((file) => statAt(file) ?? [])));

  return (after) => {
    const changed = changedParts(before.environment, after.environment).filter(
      (change) =>
        !(change.before && isOwnWork(change.before, before)) &&
        !(change.after && isOwnWork(change.after, after)),
    );
    const rewritten = watched
      .filter(({ files, stamps }) => stampsOf(files) !== stamps)
      .filter(({ kind, name }) => !changed.some((it) => it.kind === kind && it.name === name));
    return { changed, rewritten };
  };
}

function filesOf(
  { kind, name, location }: EnvironmentPart,
  { installs }: CurrentEnvironment,
  reader: EnvironmentReader,
): DiskPath[] {
  if (kind !== "packages") return location === undefined ? [] : [reader.locate(location)];
  return installs
    .filter((install) => install.name === name)
    .flatMap((it) => reader.writtenFiles(it));
}

function stampsOf(files: readonly DiskPath[]): string {
  const stampOf = (file: DiskPath): unknown => {
    const stats = statAt(file);
    // bun and uv hard-link files from a cache, so an install in another project moves their ctime.
    const isShared = stats?.isFile() && stats.nlink > 1;
    return stats && [stats.size, stats.mtimeMs, stats.ino, isShared ? 0 : stats.ctimeMs];
  };
  return JSON.stringify(files.map(stampOf));
}
