import { type EnvironmentDuringRun, watchEnvironment } from "../environment/during-run.ts";
import { ensureKey } from "../environment/machine.ts";
import { EnvironmentReader } from "../environment/reader.ts";
import { installLeftStale, namesAnInstall } from "../environment/stale.ts";
import type { Scan } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import type { Environment, PackageLists } from "../store/environment.ts";
import type { Afterwards } from "../verdict/of-run.ts";
import type { Session } from "./session.ts";

/** What a run records of its environment. */
export interface ObservedEnvironment {
  environment: Environment;
  packages: PackageLists;
}

export interface WatchedEnvironment extends ObservedEnvironment {
  /** Call once the check has ended. */
  after(scan: Scan): Promise<ObservedEnvironment & EnvironmentDuringRun>;
  staleInstall(scan: Scan): Promise<Afterwards["staleInstall"]>;
}

/** Call just before a check starts. Gives nothing for a task that does not track its environment. */
export async function observeEnvironment(
  session: Session,
  task: Task,
): Promise<WatchedEnvironment | undefined> {
  if (!task.trackEnvironment) return undefined;
  const { project, copy } = session;
  ensureKey(project.layout, project.env);
  // A clean copy builds its prerequisites for itself, so the project's outputs do not concern it.
  const hasNeeds = !copy && task.needs.length > 0;
  const outputs = hasNeeds
    ? await (await session.assessor().environmentOf(task)).outputsOfNeeds()
    : [];

  const reader = new EnvironmentReader(project, session.scan);
  const before = await reader.current(task, outputs);
  const changesIn = await watchEnvironment(reader, task, before);
  return {
    environment: before.environment,
    packages: reader.packagesOf(before),
    async after(scan) {
      const later = new EnvironmentReader(project, scan);
      const after = await later.current(task, outputs);
      const { changed, rewritten } = changesIn(after);
      // A run that was disturbed stays under the environment that it started in.
      const [source, kept] = changed.length > 0 ? [reader, before] : [later, after];
      return {
        environment: kept.environment,
        packages: source.packagesOf(kept),
        changed,
        rewritten,
      };
    },
    staleInstall: async (scan) =>
      namesAnInstall(reader, task) ? staleInstallAfter(session, scan, task) : undefined,
  };
}

/** A check that installs has packages of its own in a clean copy, so those are the ones to ask. */
async function staleInstallAfter(
  { project, copy }: Session,
  scan: Scan,
  task: Task,
): Promise<Afterwards["staleInstall"]> {
  const { root, env } = copy?.workplaceOf(task) ?? project;
  const reader = new EnvironmentReader({ ...project, root, env }, scan);
  const install = await installLeftStale(reader, scan, task);
  // In a copy, an editable install of the project only seems to be of another checkout.
  const isRedirected = copy && install?.kind === "sources";
  return install && !isRedirected ? { root, install } : undefined;
}
