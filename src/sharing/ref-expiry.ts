import { runsAmong } from "../store/history.ts";
import { removable } from "../store/retention.ts";
import { remembered } from "../support/memo.ts";
import { parsePushMarker } from "./ref-layout.ts";

const DAY_MS = 86_400_000;

const REF_LIMITS = { days: 30, bytes: 500_000_000, entries: 10_000 };

/** A run or a note on the ref, with all its files. */
export interface RefEntry {
  folder: string;
  /** The run's id, or the note's file name. */
  subject: string;
  names: string[];
  bytes: number;
  /** The day of its last push, unless its marker is missing or dated in the future. */
  pushedAt: number | undefined;
}

/** `sizes` has the files of one folder. */
export function entriesIn(folder: string, sizes: Map<string, number>, now: number): RefEntry[] {
  const entries = new Map<string, RefEntry>();
  for (const [name, size] of sizes) {
    const marker = parsePushMarker(name);
    const subject = marker?.subject ?? (isNotes(folder) ? name : name.replace(/\..*/s, ""));
    const entry = remembered(entries, subject, () => {
      return { folder, subject, names: [], bytes: 0, pushedAt: undefined };
    });
    entry.names.push(name);
    entry.bytes += size;
    // A marker from a clock that is far ahead would keep its run for ever.
    if (marker && marker.time <= now + DAY_MS)
      entry.pushedAt = Math.max(entry.pushedAt ?? 0, marker.time);
  }
  return [...entries.values()];
}

/**
 * What is too old, and then the least recently pushed while the ref is too large. What overrules a
 * pass stays for as long as that pass does, whatever the limits.
 */
export function expiredEntries(
  entries: RefEntry[],
  { now, isSpared }: { now: number; isSpared: (entry: RefEntry) => boolean },
  limits = REF_LIMITS,
): RefEntry[] {
  const ageOf = (entry: RefEntry): number => now - (entry.pushedAt ?? now);
  const isTooOld = (entry: RefEntry): boolean => ageOf(entry) >= (limits.days + 1) * DAY_MS;
  const unwanted = new Set(entries.filter((entry) => isTooOld(entry) && !isSpared(entry)));

  const rest = entries.filter((entry) => !unwanted.has(entry));
  let bytes = rest.reduce((sum, entry) => sum + entry.bytes, 0);
  let count = rest.length;
  const exceeds = (share: number): boolean =>
    bytes > limits.bytes * share || count > limits.entries * share;
  if (exceeds(1)) {
    rest.sort((a, b) => ageOf(b) - ageOf(a) || (a.subject < b.subject ? -1 : 1));
    // Making some room at once saves the next pushes from each rewriting the ref.
    for (const entry of rest.filter((candidate) => !isSpared(candidate))) {
      if (!exceeds(0.75)) break;
      unwanted.add(entry);
      bytes -= entry.bytes;
      count -= 1;
    }
  }

  const byFolder = new Map<string, RefEntry[]>();
  for (const entry of entries) remembered(byFolder, entry.folder, () => []).push(entry);
  return [...byFolder.values()].flatMap((siblings) => safeToRemove(siblings, unwanted));
}

function safeToRemove(siblings: RefEntry[], unwanted: Set<RefEntry>): RefEntry[] {
  const candidates = siblings.filter((entry) => unwanted.has(entry));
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
