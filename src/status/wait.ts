import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import { activeAmong, POLL_MS } from "../store/runners.ts";

export interface WaitOptions extends Selection {
  /** Without names, wait for every task, and not only for those that are demanded. */
  coversAllTasks?: boolean | undefined;
  /** Stop waiting after this long. */
  mostMs?: number | undefined;
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
  onWaiting?: ((tasks: string[]) => void) | undefined;
}

/**
 * Waits until no runner is at work on the chosen tasks or their prerequisites, and returns those
 * that still are if the time runs out. Load the project again afterwards: its registry may have changed.
 */
export async function waitForRuns(project: Project, options: WaitOptions): Promise<string[]> {
  const { registry, layout } = project;
  const demanded = demandedTasks(registry, options);
  const chosen =
    options.coversAllTasks && !options.tasks?.length ? registry.tasks.values() : demanded;
  const names = withPrerequisites(registry, chosen).map(({ name }) => name);
  const deadline = performance.now() + (options.mostMs ?? Number.POSITIVE_INFINITY);
  for (;;) {
    options.signal?.throwIfAborted();
    const active = activeAmong(layout, names);
    if (active.length === 0 || performance.now() >= deadline) return active;
    options.onWaiting?.(active);
    await sleep(POLL_MS);
  }
}
