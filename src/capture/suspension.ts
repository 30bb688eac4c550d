import { resumeGroup, suspendGroup } from "../platform/process-group.ts";

/** The leaders of the checks that this process is running. */
const leaders = new Set<number>();
let suspendedMs = 0;

/** Lets `withChecksSuspended` reach this group, until the returned function is called. */
export function makeSuspendable(leader: number): () => void {
  leaders.add(leader);
  return () => leaders.delete(leader);
}

/** Stops every running check for as long as `pause` blocks. */
export function withChecksSuspended(pause: () => void): void {
  const suspendedAt = performance.now();
  for (const leader of leaders) suspendGroup(leader);
  try {
    pause();
  } finally {
    for (const leader of leaders) resumeGroup(leader);
    suspendedMs += performance.now() - suspendedAt;
  }
}

/** A clock that stands still while checks are suspended, for their timeouts and durations. */
export function runningTimeMs(): number {
  return performance.now() - suspendedMs;
}
