import type { BlockCount } from "./conversation-store.ts";
import type { LoopGuard } from "./event.ts";
import type { NeedlessBlock } from "./needless-block.ts";

export const MOST_BLOCKS = 3;

export type Step =
  | { kind: "block"; number: number }
  | { kind: "block-unchanged" }
  | { kind: "allow"; because: "unchanged" | "limit" | "no-count" | NeedlessBlock };

interface Situation {
  /** Nothing if no count was kept, or none can be. */
  count: BlockCount | undefined;
  guard: LoopGuard;
  isUnchanged: boolean;
}

/** The higher of our count and the host's, which may report every stop as the first. */
export function blocksSoFar(count: BlockCount | undefined, guard: LoopGuard): number {
  return Math.max(count?.blocks ?? 0, guard.count ?? 0);
}

/** What to do about a shut gate, so that no host is caught in an endless loop. */
export function blockOrAllow({ count, guard, isUnchanged }: Situation): Step {
  if (!count && guard.count === undefined && guard.isExtended !== false)
    return { kind: "allow", because: "no-count" };
  const blocks = blocksSoFar(count, guard);
  const hasSaidUnchanged = count?.hasSaidUnchanged ?? blocks > 0;
  if (isUnchanged && hasSaidUnchanged) return { kind: "allow", because: "unchanged" };
  if (blocks >= MOST_BLOCKS) return { kind: "allow", because: "limit" };
  return isUnchanged ? { kind: "block-unchanged" } : { kind: "block", number: blocks + 1 };
}

/**
 * Resets the count only in a new turn. Cursor runs both its own hook and Claude Code's, and the one
 * that allows the stop must not give the other three more blocks.
 */
export function countForThisTurn(count: BlockCount, guard: LoopGuard): BlockCount {
  const isSameTurn = guard.isExtended === true || (guard.count ?? 0) > 0;
  return count.hasEnded && !isSameTurn ? { ...count, blocks: 0 } : count;
}

export function countAfter(count: BlockCount, step: Step): BlockCount {
  if (step.kind === "allow") return { ...count, hasEnded: true };
  const hasSaidUnchanged = count.hasSaidUnchanged || step.kind === "block-unchanged";
  return { blocks: count.blocks + 1, hasEnded: false, hasSaidUnchanged };
}
