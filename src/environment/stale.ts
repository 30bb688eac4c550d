import { join } from "node:path";
import type {
  EcosystemEnvironment,
  InstallQuestion,
  StaleInstall,
} from "../ecosystems/environment-types.ts";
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
  const { reachedCommands } = reader.toolchainOf(task);
  for (const [ecosystem, question] of await questionsFor(reader, scan, task)) {
    const { check, installs } = question;
    if (installsItself(task, check, ecosystem, reachedCommands(), installs)) continue;
    const stale = await ecosystem.staleInstall?.(question);
    if (stale) return stale;
  }
  return undefined;
}

export function namesAnInstall(reader: EnvironmentReader, task: Task): boolean {
  const { ecosystems, reachedCommands } = reader.toolchainOf(task);
  return [...ecosystems.keys()].some((it) => it.installCommand?.test(reachedCommands()));
}

/**
 * Call once a check that names an install has ended. It may never have come to that command, as in
 * `[ -d node_modules ] || npm ci`.
 */
export async function installLeftStale(
  reader: EnvironmentReader,
  scan: Scan,
  task: Task,
): Promise<StaleInstall | undefined> {
  const commands = reader.toolchainOf(task).reachedCommands();
  for (const [ecosystem, question] of await questionsFor(reader, scan, task)) {
    if (!ecosystem.installCommand?.test(commands)) continue;
    const withoutLockfile = { ...question, readLockfile: async () => undefined };
    const bypassesLockfile = ecosystem.bypassesLockfile?.test(commands);
    const stale = await ecosystem.staleInstall?.(bypassesLockfile ? withoutLockfile : question);
    // A missing package is no fault here: the check may have installed only the groups that it needs.
    const packages = stale?.packages.filter(({ installed }) => installed !== undefined) ?? [];
    if (stale && packages.length > 0) return { ...stale, packages };
  }
  return undefined;
}

async function questionsFor(
  reader: EnvironmentReader,
  scan: Scan,
  task: Task,
): Promise<[EcosystemEnvironment, InstallQuestion][]> {
  const check = reader.checkOf(task);
  const { programs, ecosystems, commands } = reader.toolchainOf(task);
  const { inputs } = await scan.current(task);
  const locations = lazy(
    () => new Map(inputs.files().map(({ path, source }) => [path, source.location])),
  );
  return [...ecosystems].map(([ecosystem, isNamed]) => [
    ecosystem,
    {
      check,
      commands,
      isNamed,
      programs,
      installs: ecosystem.installs?.(check, programs) ?? [],
      inputs: () => [...locations().keys()].map((path) => join(check.root, path)),
      inputAt: (location) => locations().get(pathInside(check.root, location) ?? ""),
      readLockfile: (location) => readLockfile(scan, check.root, location),
    },
  ]);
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
