import { DiskTree } from "../inputs/disk-tree.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import { warmUpFor } from "../inputs/parallel/second-thread.ts";
import { Scan } from "../inputs/scan.ts";
import { StatCache } from "../inputs/stat-cache.ts";
import { hasLocalFolder } from "../store/evidence-folder.ts";
import type { Project } from "./project.ts";

/** A scan that skips the files whose stat is as the saved cache has it. */
export function cachedScan(project: Project, observer: ScanObserver = {}): Scan {
  // Git lists what it ignores while we read the cache and the records.
  const tree = new DiskTree(project.root).askGitNow();
  const cache = new StatCache(project.layout.statCache);
  warmUpFor(cache.size);
  return new Scan(project, { ...observer, cache, tree });
}

/** Afterwards, saves what `work` has had to read. */
export async function withCachedScan<T>(
  project: Project,
  observer: ScanObserver,
  work: (scan: Scan) => Promise<T>,
): Promise<T> {
  const scan = cachedScan(project, observer);
  const result = await work(scan);
  saveCache(project, scan.cache);
  return result;
}

/** Only where a run has made the folder: a reading command creates nothing. */
export function saveCache({ layout, root }: Project, cache: StatCache): void {
  if (hasLocalFolder(layout)) cache.save(layout.statCache, root);
}
