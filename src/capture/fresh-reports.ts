import { randomUUID } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DiskTree } from "../inputs/disk-tree.ts";
import { anchorsOf, Glob } from "../inputs/glob.ts";
import { selectEntry } from "../inputs/select.ts";
import { type Stamp, untilSettled } from "../inputs/stamp.ts";
import { type Expect, REPORT_KEYS, reportPatternsOf } from "../registry/types.ts";
import type { ReportFile } from "../test-results/types.ts";

/** The kernel updates its clock for file times only once a tick, so they can be this early. */
const TICK_MS = 20;
/** A file system may round times down this far, and a file server's clock may lag. */
const ROUNDING_MS = 2000;

type Found = Map<string, { report: ReportFile; stamp: Stamp }>;

/**
 * Lists the reports that are there before a run. The function that it returns finds those that the
 * run wrote: an old report that is moved or copied into place keeps its old time, and is not one.
 * `scratch` is a folder of ours on the same disk as the reports.
 */
export async function watchReports(
  root: string,
  expect: Expect,
  skipped: Glob,
  scratch: string,
): Promise<() => Promise<ReportFile[]>> {
  if (REPORT_KEYS.every((format) => reportPatternsOf(expect, format).length === 0)) {
    return async () => [];
  }
  const before = await findReports(root, expect, skipped);
  await untilSettled([...before.values()].map(({ stamp }) => stamp));
  const startedAt = timeOnDisk(scratch);
  const oldFiles = new Set([...before.values()].map(({ stamp }) => identityOf(stamp)));

  return async () => {
    const after = await findReports(root, expect, skipped);
    const fresh = [...after.values()].filter(
      ({ stamp }) => isWrittenSince(startedAt, stamp) && !oldFiles.has(identityOf(stamp)),
    );
    return fresh.map(({ report }) => report);
  };
}

/** A file server dates files by its own clock, which may be minutes from ours. */
function timeOnDisk(folder: string): number {
  const probe = join(folder, `.clock-${randomUUID()}`);
  try {
    writeFileSync(probe, "", { flag: "wx" });
    const { mtimeMs } = statSync(probe);
    rmSync(probe);
    // A file's time is rounded down, so ours is the more exact wherever the two agree.
    return Math.abs(mtimeMs - Date.now()) > ROUNDING_MS ? mtimeMs : Date.now();
  } catch {
    return Date.now();
  }
}

/**
 * A coarse or lagging clock can date a fresh file shortly before the start. So can `touch -d` on an
 * old one, but that leaves `ctimeMs` later than `mtimeMs`.
 */
function isWrittenSince(startedAt: number, { mtimeMs, ctimeMs }: Stamp): boolean {
  // A write sets both times. This is an old report with a date in the future, moved into place.
  if (mtimeMs > ctimeMs + ROUNDING_MS) return false;
  const mayLag = mtimeMs % 1000 === 0 || ctimeMs - mtimeMs < TICK_MS;
  return mtimeMs >= startedAt - (mayLag ? ROUNDING_MS : TICK_MS);
}

function identityOf({ ino, mtimeMs }: Stamp): string {
  return `${ino} ${mtimeMs}`;
}

async function findReports(root: string, expect: Expect, skipped: Glob): Promise<Found> {
  const tree = new DiskTree(root);
  const rules = {
    skipped: skipped.or(Glob.of(["**/.git"])),
    barred: Glob.NOTHING,
    takesIgnored: true,
  };
  const found: Found = new Map();
  for (const format of REPORT_KEYS) {
    const anchors = reportPatternsOf(expect, format).flatMap(anchorsOf);
    const { nodes } = await selectEntry(tree, root, anchors, rules);
    for (const { path, location } of nodes.filter(({ kind }) => kind !== "link")) {
      const stamp = statSync(location, { throwIfNoEntry: false });
      if (stamp) found.set(`${format} ${path}`, { report: { format, path, location }, stamp });
    }
  }
  return found;
}
