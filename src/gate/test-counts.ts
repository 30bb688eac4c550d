import type { CurrentInputs } from "../inputs/scan.ts";
import type { RunRecord } from "../store/record.ts";
import { canonicalJson } from "../support/digest.ts";
import { count } from "../support/text.ts";
import type { Finding } from "../verdict/findings.ts";

/** How many tests a task executed. */
export interface TestCount {
  task: string;
  /** Null where no run of the base's content is recorded, so that nothing was compared. */
  base: number | null;
  /** Null where the run gave no count. */
  now: number | null;
}

export function executedIn({ tests }: RunRecord): number | null {
  return tests && tests.total - tests.skipped;
}

/**
 * Whether the run was of this definition and these files. `uncommitted` entries, such as a build's
 * output, are not in any commit and so say nothing about which one was checked.
 */
export function isRunOf(run: RunRecord, content: CurrentInputs, uncommitted: string[]): boolean {
  const committed = (hashes: RunRecord["hashes"]): string =>
    canonicalJson(
      Object.entries(hashes)
        .filter(([entry]) => !uncommitted.includes(entry))
        .sort(),
    );
  return (
    canonicalJson(run.basis?.definition) === canonicalJson(content.basis.definition) &&
    committed(run.beforeHashes) === committed(content.inputs.hashes)
  );
}

/** The highest count, from this platform if it has one: Windows may skip tests that Linux runs. */
export function mostExecuted(runs: RunRecord[], platform: string): number | null {
  const alike = runs.filter((run) => run.platform === platform);
  const counts = (alike.length > 0 ? alike : runs).flatMap((run) => executedIn(run) ?? []);
  return counts.length > 0 ? Math.max(...counts) : null;
}

export function fewerTests({ task, base, now }: TestCount): Finding[] {
  if (base === null || (now ?? 0) >= base) return [];
  const executed = now === null ? "counted no tests" : `executed ${count(now, "test")}`;
  const message = `it ${executed}, and ${base} on the base`;
  return [{ code: "fewer-tests", task, message, paths: [], effect: "blocks" }];
}
