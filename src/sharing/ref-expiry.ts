import { runsAmong } from "../store/history.ts";
import { removable } from "../store/retention.ts";
import { remembered } from "../support/memo.ts";
import { parseStamp } from "./ref-layout.ts";

const DAY_MS = 86_400_000;

const REF_LIMITS = { days: 30, bytes: 500_000_000, items: 10_000 };

/** A run or a note on the ref, with all its files. */
export interface Item {
  folder: string;
  /** The run's id, or the note's file name. */
  subject: string;
  names: string[];
  bytes: number;
  /** The day of its last push. Nothing if it has no stamp that makes sense. */
  pushedAt: number | undefined;
}

/** `sizes` has the files of one folder. */
export function itemsIn(folder: string, sizes: Map<string, number>, now: number): Item[] {
  const items = new Map<string, Item>();
  for (const [name, size] of sizes) {
    const stamp = parseStamp(name);
    const subject = stamp?.subject ?? (isNotes(folder) ? name : name.replace(/\..*/s, ""));
    const item = remembered(items, subject, () => {
      return { folder, subject, names: [], bytes: 0, pushedAt: undefined };
    });
    item.names.push(name);
    item.bytes += size;
    // A stamp from a clock that is far ahead would keep its run for ever.
    if (stamp && stamp.time <= now + DAY_MS)
      item.pushedAt = Math.max(item.pushedAt ?? 0, stamp.time);
  }
  return [...items.values()];
}

/**
 * What is too old, and then the least recently pushed while the ref is too large. What overrules a
 * pass stays for as long as that pass does, whatever the limits.
 */
export function expiredItems(
  items: Item[],
  { now, isSpared }: { now: number; isSpared: (item: Item) => boolean },
  limits = REF_LIMITS,
): Item[] {
  const ageOf = (item: Item): number => now - (item.pushedAt ?? now);
  const isTooOld = (item: Item): boolean => ageOf(item) >= (limits.days + 1) * DAY_MS;
  const unwanted = new Set(items.filter((item) => isTooOld(item) && !isSpared(item)));

  const rest = items.filter((item) => !unwanted.has(item));
  let bytes = rest.reduce((sum, item) => sum + item.bytes, 0);
  let count = rest.length;
  const exceeds = (share: number): boolean =>
    bytes > limits.bytes * share || count > limits.items * share;
  if (exceeds(1)) {
    rest.sort((a, b) => ageOf(b) - ageOf(a) || (a.subject < b.subject ? -1 : 1));
    // Making some room at once saves the next pushes from each rewriting the ref.
    for (const item of rest.filter((candidate) => !isSpared(candidate))) {
      if (!exceeds(0.75)) break;
      unwanted.add(item);
      bytes -= item.bytes;
      count -= 1;
    }
  }

  const byFolder = new Map<string, Item[]>();
  for (const item of items) remembered(byFolder, item.folder, () => []).push(item);
  return [...byFolder.values()].flatMap((siblings) => safeToRemove(siblings, unwanted));
}

function safeToRemove(siblings: Item[], unwanted: Set<Item>): Item[] {
  const candidates = siblings.filter((item) => unwanted.has(item));
  const runs = runsAmong(siblings.flatMap(({ names }) => names));
  const ids = new Set(candidates.map(({ subject }) => subject));
  const doomed = runs.filter(({ runId }) => ids.has(runId));
  const free = new Set(removable(doomed, runs));
  const needed = new Set(doomed.filter((run) => !free.has(run)).map(({ runId }) => runId));
  return candidates.filter(({ subject }) => !needed.has(subject));
}

function isNotes(folder: string): boolean {
  return folder.split("/")[2] === "notes";
}
