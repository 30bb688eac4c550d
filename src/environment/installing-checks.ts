import { join } from "node:path";
import type { Check, EcosystemEnvironment } from "../ecosystems/environment-types.ts";
import { matcherOf } from "../inputs/glob.ts";
import type { Task } from "../registry/types.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";

/** Such a check starts on any install, and its run records the packages that it ended with. */
export function installsItself(
  task: Task,
  { root, folders }: Check,
  ecosystem: EcosystemEnvironment,
  commands: string,
  installs: readonly DiskPath[],
): boolean {
  if (ecosystem.installCommand?.test(commands)) return true;
  const usual = folders.flatMap((it) =>
    (ecosystem.installFolders ?? []).map((name) => join(it, name)),
  );
  const isOutput = matcherOf(task.outputs);
  return [...installs, ...usual].some((location) => isOutput(pathInside(root, location) ?? ".."));
}
