import { setTimeout as sleep } from "node:timers/promises";
import { isWindows, pidScope } from "../platform/index.ts";
import type { Layout } from "../store/layout.ts";
import { liveness, type Owner } from "../store/owner.ts";
import {
  askToStop,
  hasEnded,
  hasUnreadRequest,
  listRunners,
  POLL_MS,
  type Runner,
  type StopRequest,
} from "../store/runners.ts";

/** A check has five seconds to clean up, and then its run is recorded. */
const LONGEST_STOP_MS = 30_000;
/** A runner that we cannot see may be gone. If it is there, it reads the request well within this. */
const LONGEST_SILENCE_MS = 2000;

/** Asks a runner to stop, and says whether it has. */
export async function stopRunner(
  runner: Runner,
  request: StopRequest,
  signal?: AbortSignal,
): Promise<boolean> {
  askToStop(runner, request);
  resume(runner.holder);
  const askedAt = performance.now();
  while (!hasEnded(runner)) {
    const mayBeGone = !runner.isAlive && hasUnreadRequest(runner);
    const limitMs = mayBeGone ? LONGEST_SILENCE_MS : LONGEST_STOP_MS;
    if (signal?.aborted || performance.now() - askedAt > limitMs) return false;
    await sleep(POLL_MS / 2);
  }
  return true;
}

/** If a lock's holder is `run --watch`, has it end its checks. Says whether it did. */
export async function makeWatcherGiveWay(
  layout: Layout,
  holder: Owner | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const watcher = listRunners(layout).find(
    (runner) => runner.isWatcher && holder && isSameProcess(runner.holder, holder),
  );
  return watcher !== undefined && stopRunner(watcher, "give-way", signal);
}

export function isSameProcess(a: Owner, b: Owner): boolean {
  const marks = ["host", "namespace", "pid", "start", "pipe"] as const;
  return marks.every((mark) => a[mark] === b[mark]);
}

/** A runner that Ctrl-Z has suspended reads no request. Only a pid that is provably its own is signalled. */
function resume(owner: Owner): void {
  // Without its locked file, "alive" rests on the pid and start time alone.
  const byPid = { ...owner, lockedFile: undefined };
  const isOurs = owner.namespace === pidScope().namespace && liveness(byPid) === "alive";
  if (isWindows || !isOurs || owner.pid <= 1) return;
  try {
    process.kill(owner.pid, "SIGCONT");
  } catch {
    // It has just ended, or is another user's.
  }
}
