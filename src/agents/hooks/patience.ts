import type { LoopGuard } from "./event.ts";

export const MOST_BLOCKS = 3;

export interface Tally {
  /** Blocks in the latest series. */
  blocks: number;
  /** Whether the latest answer let the agent stop. */
  hasEnded: boolean;
  /** Whether the one block for a root in which nothing has changed is used up. */
  hasSaidUnchanged: boolean;
}

export type Step =
  | { kind: "block"; number: number }
  | { kind: "block-unchanged" }
  | { kind: "let-go"; because: "unchanged" | "limit" | "no-count" };

export interface Situation {
  /** Nothing if no count was kept, or none can be. */
  tally: Tally | undefined;
  guard: LoopGuard;
  isUnchanged: boolean;
}

/**
 * What to do about a shut gate. The host's word can only shorten a series of blocks, never start
 * it again, so a host that reports every stop as the first cannot make it endless.
 */
export function nextStep({ tally, guard, isUnchanged }: Situation): Step {
  if (!tally && guard.count === undefined && guard.isExtended !== false)
    return { kind: "let-go", because: "no-count" };
  const blocks = Math.max(tally?.blocks ?? 0, guard.count ?? 0);
  const hasSaidUnchanged = tally?.hasSaidUnchanged ?? blocks > 0;
  if (isUnchanged && hasSaidUnchanged) return { kind: "let-go", because: "unchanged" };
  if (blocks >= MOST_BLOCKS) return { kind: "let-go", because: "limit" };
  return isUnchanged ? { kind: "block-unchanged" } : { kind: "block", number: blocks + 1 };
}

/**
 * A series that has ended counts on while the turn does. Two hooks may share a tally, and one
 * that lets go must not give the other three more blocks.
 */
export function tallyNow(tally: Tally, guard: LoopGuard): Tally {
  const isSameTurn = guard.isExtended === true || (guard.count ?? 0) > 0;
  return tally.hasEnded && !isSameTurn ? { ...tally, blocks: 0 } : tally;
}

export function tallyAfter(tally: Tally, step: Step): Tally {
  if (step.kind === "let-go") return { ...tally, hasEnded: true };
  const hasSaidUnchanged = tally.hasSaidUnchanged || step.kind === "block-unchanged";
  return { blocks: tally.blocks + 1, hasEnded: false, hasSaidUnchanged };
}
