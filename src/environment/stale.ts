import { join } from "node:path";
import type { InstallQuestion, StaleInstall } from "../ecosystems/environment-types.ts";
import { resolvePath } from "../inputs/resolve.ts";
import type { Scan } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import { lazy } from "../support/memo.ts";
import { textAt } from "../support/optional-files.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";
import { installsItself } from "./installing-checks.ts";
import type { EnvironmentReader } from "./reader.ts";

/**
 * Whether the packages that the task would load are not those of its lockfile or its sources.
 * Lockfiles are read from the scan's tree, which may be a commit; the install is always on disk.
 */
export async function staleInstallOf(
  reader: EnvironmentReader,
  scan: Scan,
  task: Task,
): Promise<StaleInstall | undefined> {
  if (!task.trackEnvironment) return undefined;
  const check = reader.checkOf(task);
  const { programs, ecosystems, commands, reachedCommands } = reader.toolchainOf(task);
  const { inputs } = await scan.current(task);
  const locations = lazy(
    () => new Map(inputs.files().map(({ path, source }) => [path, source.location])),
  );

  for (const [ecosystem, isNamed] of ecosystems) {
    const installs = ecosystem.installs?.(check, programs) ?? [];
    if (installsItself(task, check, ecosystem, reachedCommands(), installs)) continue;
    const question: InstallQuestion = {
      check,
      commands,
      isNamed,
      programs,
      installs,
      inputs: () => [...locations().keys()].map((path) => join(check.root, path)),
      inputAt: (location) => locations().get(pathInside(check.root, location) ?? ""),
      readLockfile: (location) => readLockfile(scan, check.root, location),
    };
    const stale = await ecosystem.staleInstall?.(question);
    if (stale) return stale;
  }
  return undefined;
}

export async function readLockfile(
  { tree }: Scan,
  root: DiskPath,
  location: DiskPath,
): Promise<string | undefined> {
  const path = pathInside(root, location);
  if (path === undefined) return textAt(location);
  const found = await resolvePath(tree, root, path);
  if (found.kind !== "found") return undefined;
  await tree.fetch?.([found.node]);
  return textAt(found.node.location);
}
