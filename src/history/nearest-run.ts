import { changeCount, type FileChanges } from "../inputs/changes.ts";
import type { Basis } from "../inputs/fingerprint.ts";
import { manifestPieces } from "../inputs/manifest.ts";
import { manifestDistance } from "../inputs/manifest-distance.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import { type ListedRun, readRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { isPass } from "../store/precedence.ts";
import type { RunRecord } from "../store/record.ts";
import { shortFingerprint } from "../store/run-names.ts";
import { readIfPresent } from "../support/files.ts";
import { remembered } from "../support/memo.ts";
import { canDecide } from "../verdict/deciding-run.ts";
import { differingKeys } from "../verdict/differences.ts";

/** Of manifests, for one task. It covers 20 runs over 15,000 files, or 3 over 100,000. */
const MOST_BYTES_COMPARED = 32 * 2 ** 20;
const MOST_RUNS_COMPARED = 50;

/**
 * When no run has the current fingerprint, finds the one that differs least. After a failure, a
 * revert and an edit elsewhere, that is the pass from before, and not the failure.
 */
export class NearestRuns {
  readonly #layout: Layout;
  /** Tasks over the same files share these. */
  readonly #manifests = new Map<string, Buffer>();
  readonly #distances = new Map<string, number>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  /** The fingerprint of the newest among the nearest runs, if it is nearer than `latest`. */
  nearerThan(
    latest: RunRecord,
    changes: FileChanges | undefined,
    runs: readonly ListedRun[],
    current: CurrentInputs,
  ): string | undefined {
    if (!latest.basis || latest.fingerprint === null) return undefined;
    let least = (changes ? changeCount(changes) : 0) + keysApart(latest.basis, current.basis);
    // Every run differs in something, so after the usual single edit there is nothing to look for.
    if (least <= 1) return undefined;

    let nearest: string | undefined;
    for (const name of this.#candidates(runs, latest.fingerprint, current)) {
      const read = readRun(this.#layout, latest.task, name);
      if (read.kind === "damaged" || read.record.copiedFrom !== undefined) continue;
      const distance = this.#distance(read.record, current, least);
      if (distance >= least) continue;
      [least, nearest] = [distance, read.record.fingerprint ?? undefined];
      if (least <= 1) break;
    }
    return nearest;
  }

  /** Newest first, one for each fingerprint. However large the manifests, the last pass is there. */
  #candidates(runs: readonly ListedRun[], except: string, current: CurrentInputs): ListedRun[] {
    const byFingerprint = new Map<string, ListedRun>();
    for (const run of runs.filter(canDecide).reverse()) {
      if (run.fingerprint !== null) remembered(byFingerprint, run.fingerprint, () => run);
    }
    byFingerprint.delete(shortFingerprint(except));
    const all = [...byFingerprint.values()];
    if (all.length === 0) return [];
    const most = Math.min(
      MOST_RUNS_COMPARED,
      MOST_BYTES_COMPARED / this.#manifestOf(current).length,
    );
    const lastPass = all.find(isPass);
    return all.filter((run, at) => at + 1 <= most || run === lastPass);
  }

  #distance(run: RunRecord, current: CurrentInputs, limit: number): number {
    const keys = run.basis ? keysApart(run.basis, current.basis) : limit;
    if (keys >= limit) return limit;
    const key = `${run.manifestHash} ${current.inputs.digest} ${limit - keys}`;
    const files = remembered(this.#distances, key, () => {
      const stored = this.#storedManifest(run);
      return stored ? manifestDistance(stored, this.#manifestOf(current), limit - keys) : limit;
    });
    return keys + files;
  }

  /** Its hash is left unchecked: it only picks a run, which is then judged like any other. */
  #storedManifest({ task, runId }: RunRecord): Buffer | undefined {
    try {
      return readIfPresent(this.#layout.runFile(task, runId, "manifest"));
    } catch {
      return undefined;
    }
  }

  #manifestOf({ inputs }: CurrentInputs): Buffer {
    return remembered(this.#manifests, inputs.digest, () =>
      Buffer.concat(Array.from(manifestPieces(inputs.files()), (piece) => Buffer.from(piece))),
    );
  }
}

/** How many registry keys, variables, tools and prerequisites differ. */
function keysApart(before: NonNullable<RunRecord["basis"]>, now: Basis): number {
  const parts = ["definition", "env", "tools", "needs"] as const;
  return parts.reduce((sum, part) => sum + differingKeys(before[part], now[part]).length, 0);
}
