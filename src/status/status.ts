import { DiskTree } from "../inputs/disk-tree.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import { warmUpFor } from "../inputs/parallel/second-thread.ts";
import { Scan } from "../inputs/scan.ts";
import { loadCache, type Project, saveCache } from "../project/project.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import { Assessor } from "./assessor.ts";
import { lockFindings } from "./locks.ts";
import { reportOn, type StatusReport } from "./status-report.ts";

export type StatusOptions = Selection & ScanObserver;

/** The verdicts of the named tasks, or of all. Files whose stat is unchanged are not read again. */
export async function status(project: Project, options: StatusOptions = {}): Promise<StatusReport> {
  const { registry } = project;
  const shown = options.tasks?.length
    ? demandedTasks(registry, options)
    : [...registry.tasks.values()];
  // Git lists what it ignores while we read the cache and the records.
  const tree = new DiskTree(project.root).askGitNow();
  const cache = loadCache(project);
  warmUpFor(cache.size);
  const report = await reportOn(
    new Assessor(project, new Scan(project, cache, { ...options, tree })),
    shown,
    options,
  );
  saveCache(project, cache);
  const names = shown.map(({ name }) => name);
  return { ...report, findings: [...report.findings, ...lockFindings(project.layout, names)] };
}
