import { basename } from "node:path";
import { ECOSYSTEMS } from "../../ecosystems/environment.ts";
import type { EcosystemEnvironment } from "../../ecosystems/environment-types.ts";
import { installsItself } from "../../environment/installing-checks.ts";
import { EnvironmentReader } from "../../environment/reader.ts";
import { readLockfile, staleInstallOf } from "../../environment/stale.ts";
import { currentCommit } from "../../git/work-tree.ts";
import { declaredEnvironment } from "../../inputs/variables.ts";
import type { StoredProject } from "../../project/stored.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import type { Task } from "../../registry/types.ts";
import { textAt } from "../../support/optional-files.ts";
import { refusals } from "../refusals.ts";
import type { Session } from "../session.ts";
import type { RunRefusal } from "../types.ts";
import type { Source } from "./source.ts";

const CHANGES_PACKAGES = /\bpatch-package\b|\b(npm|pnpm|yarn) +(rebuild|prune|uninstall|remove)\b/;

/**
 * Asked of the source and not of the copy, which lacks a lockfile that is no input. A task that
 * installs, or whose prerequisite does, gets its packages in the copy.
 */
export async function staleInstallFor(
  session: Session,
  task: Task,
): Promise<RunRefusal | undefined> {
  const { project, scan, stored } = session;
  const reader = new EnvironmentReader(project, scan);
  const stale = await staleInstallOf(reader, scan, task);
  if (!stale) return undefined;
  const needs = withPrerequisites(project.registry, [task]).slice(0, -1);
  const reinstalls = (need: Task): boolean =>
    installedBy(reader, need, reader.toolchainOf(need).reachedCommands()).some(({ lockfiles }) =>
      lockfiles.includes(basename(stale.source)),
    );
  if (needs.some(reinstalls)) return undefined;

  const refusal = refusals.staleInstall(project.root, stale);
  if (!stored || stale.kind !== "lockfile") return refusal;
  const isOnDisk = (await readLockfile(scan, project.root, stale.source)) === textAt(stale.source);
  if (isOnDisk) return refusal;
  // An install would only repeat the working tree's lockfile.
  const { command, wayBack } = await toWorkingTree(stored);
  return {
    ...refusal,
    message: `${refusal.message}. The working tree's lockfile is not that of ${stored.label}, so that has to be checked out for the install; ${wayBack} undoes it`,
    nextStep: { kind: "git", commands: [command], after: refusal.nextStep ?? null },
  };
}

/** Whether the task would change installed packages, and so must not reach the original's by links. */
export function needsOwnPackages({ project, scan }: Source, task: Task): boolean {
  if (declaredEnvironment(task, project.env).CHECKPOINT_COPY_PACKAGES === "1") return true;
  const reader = new EnvironmentReader(project, scan);
  const { commands } = reader.toolchainOf(task);
  return CHANGES_PACKAGES.test(commands) || installedBy(reader, task, commands).length > 0;
}

/** The ecosystems whose packages the task installs into the project. */
function installedBy(
  reader: EnvironmentReader,
  task: Task,
  commands: string,
): EcosystemEnvironment[] {
  const check = reader.checkOf(task);
  return ECOSYSTEMS.filter(
    (ecosystem) => ecosystem.installFolders && installsItself(task, check, ecosystem, commands, []),
  );
}

async function toWorkingTree({
  project,
  content,
}: StoredProject): Promise<{ command: string[]; wayBack: string }> {
  if (content.kind === "index")
    return { command: ["stash", "--keep-index"], wayBack: "git stash pop" };
  if (content.commit === (await currentCommit(project.root)))
    return { command: ["stash"], wayBack: "git stash pop" };
  return { command: ["switch", "--detach", content.commit.slice(0, 12)], wayBack: "git switch -" };
}
