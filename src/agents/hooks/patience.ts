import type { LoopGuard } from "./event.ts";

export const MOST_BLOCKS = 3;

export interface Tally {
  /** Blocks since the agent was last let go. */
  blocks: number;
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

export function tallyAfter({ blocks, hasSaidUnchanged }: Tally, step: Step): Tally {
  return {
    blocks: step.kind === "let-go" ? 0 : blocks + 1,
    hasSaidUnchanged: hasSaidUnchanged || step.kind === "block-unchanged",
  };
}
