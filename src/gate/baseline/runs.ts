import { listRuns, readRun } from "../../store/history.ts";
import type { Layout } from "../../store/layout.ts";
import type { RunRecord } from "../../store/record.ts";

export interface StoredRun {
  run: RunRecord;
  layout: Layout;
}

export function executedIn({ tests }: RunRecord): number | null {
  return tests && tests.total - tests.skipped;
}

/** Other platforms skip other tests, so their runs are never a baseline. */
export function runsWithCounts(
  sources: readonly Layout[],
  task: string,
  platform: string,
): StoredRun[] {
  return sources.flatMap((layout) =>
    listRuns(layout, task)
      .filter((name) => name.platform === platform)
      .filter(({ outcome }) => outcome === "passed" || outcome === "failed")
      .map((name) => readRun(layout, task, name))
      .flatMap((read) =>
        read.kind === "intact" && read.record.tests ? [{ run: read.record, layout }] : [],
      ),
  );
}

/** Of runs on one content, the one that executed most, and of those the latest. */
export function fullest(runs: StoredRun[]): StoredRun | undefined {
  // A suite that fails to load can count as one more test, so failures speak only without a pass.
  const passes = runs.filter(({ run }) => run.status === "passed");
  const candidates = passes.length > 0 ? passes : runs;
  return candidates.toSorted((a, b) => (executedIn(a.run) ?? 0) - (executedIn(b.run) ?? 0)).at(-1);
}
