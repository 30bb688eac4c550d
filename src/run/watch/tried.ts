import * as z from "zod";
import type { Assessment } from "../../status/assessment.ts";
import type { RunRecord, StateEntry } from "../../store/record.ts";
import type { Look } from "./look.ts";

const reasonsSchema = z.array(z.object({ code: z.string() })).catch([]);

/**
 * The tasks that have had their run on today's inputs, ours or another runner's, and are still not
 * `passed`. To `run` they are due, but running them again would only say the same.
 */
export class Tried {
  readonly #conditions = new Map<string, string>();
  readonly #seenRuns = new Map<string, string>();
  readonly #ownRuns = new Map<string, string>();

  /** What has ended before the watch began is due once, as it would be for `run`. */
  constructor(latest: ReadonlyMap<string, StateEntry>) {
    for (const [task, { status, runId }] of latest) {
      if (status !== "running") this.#seenRuns.set(task, runId);
    }
  }

  has(task: string): boolean {
    return this.#conditions.has(task);
  }

  add(task: string, look: Look): void {
    this.#conditions.set(task, look.conditionsOf(task));
  }

  sawOwnRun(run: RunRecord): void {
    this.#ownRuns.set(run.task, run.runId);
  }

  update(
    look: Look,
    { task: { name }, status, current }: Assessment,
    latest: StateEntry | undefined,
  ): void {
    if (latest && latest.status !== "running" && latest.runId !== this.#seenRuns.get(name)) {
      this.#seenRuns.set(name, latest.runId);
      if (latest.fingerprint === current.fingerprint && this.#isFinal(name, latest))
        this.add(name, look);
    }
    const isOutdated = this.#conditions.get(name) !== look.conditionsOf(name);
    if (status === "passed" || isOutdated) this.#conditions.delete(name);
  }

  #isFinal(task: string, { runId, status, reasons }: StateEntry): boolean {
    const has = (code: string): boolean =>
      reasonsSchema.parse(reasons).some((reason) => reason.code === code);
    if (has("changed-during-run") || has("prerequisite-changed")) return false;
    // Another runner's pass may lack the signature or the clean copy that was asked of us.
    return this.#ownRuns.get(task) === runId ? !has("interrupted") : status !== "passed";
  }
}
