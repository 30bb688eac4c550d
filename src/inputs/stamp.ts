/** What the system says about a file without reading it. Any write moves `ctimeMs`. */
export interface Stamp {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
}

export type HashedStamp = Stamp & { hash: string };

export const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

export function isSameStamp(a: Stamp, b: Stamp): boolean {
  return a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.ino === b.ino;
}

/**
 * The time from which a write is sure to change this stamp. Until then, a second write could fall
 * in the same tick of the file system's clock, which may count whole seconds.
 */
export function settlesAt({ ctimeMs }: Stamp): number {
  return ctimeMs + (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
}

/** Waits until a write to any of these files would show, but not for a clock that is ahead. */
export async function untilSettled(stamps: readonly Stamp[]): Promise<void> {
  const now = Date.now();
  let longestWait = 0;
  for (const stamp of stamps) {
    if (stamp.ctimeMs <= now + 1) longestWait = Math.max(longestWait, settlesAt(stamp) - now);
  }
  // Timers drop fractions of a millisecond, and may fire up to one early.
  if (longestWait > 0) await new Promise((resolve) => setTimeout(resolve, longestWait + 2));
}
