import { claimedElsewhere } from "./due.ts";
import type { FolderWatcher } from "./folder-watcher.ts";
import type { Observation } from "./observer.ts";
import type { Activity } from "./types.ts";

/** No event tells that another runner has ended, least of all one that was killed. */
const RUNNER_POLL_MS = 300;
/** Nor does one tell that a full disk has room again. */
const RETRY_AFTER_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits until there is reason to look again. */
export async function rest(
  events: FolderWatcher,
  seen: Observation,
  activity: Activity,
  signal: AbortSignal,
): Promise<void> {
  if (activity.kind === "giving-way") {
    const { project, involved } = seen.look;
    const isAsBefore = (): boolean =>
      String(claimedElsewhere(project, involved)) === String(activity.tasks);
    while (!signal.aborted && isAsBefore()) if (await events.next(signal, RUNNER_POLL_MS)) return;
  } else {
    const mostMs = activity.kind === "broken" ? RETRY_AFTER_MS : untilFirstExpiryMs(seen);
    if (await events.next(signal, mostMs)) return;
  }
  events.prompt("files");
}

/** A pass that outgrows its `maxAge` is due, with no file having changed. */
function untilFirstExpiryMs({ look, report }: Observation): number {
  let firstMs = LONGEST_TIMER_MS;
  for (const { name, status, run } of report.tasks) {
    const maxAgeMs = look.project.registry.tasks.get(name)?.maxAgeMs;
    if (status !== "passed" || !run?.checkedAt || maxAgeMs === undefined) continue;
    firstMs = Math.min(firstMs, Date.parse(run.checkedAt) + maxAgeMs + 1 - Date.now());
  }
  return Math.max(0, firstMs);
}
