import type { StoredBlob } from "../git/data-commits.ts";
import type { ListedRun } from "../store/history.ts";
import { removable } from "../store/retention.ts";
import { DAY_MS } from "../support/duration.ts";
import { remembered } from "../support/memo.ts";
import { parsePushMarker } from "./ref-layout.ts";

const LONGEST_GAP_MS = 7 * DAY_MS;

const REF_LIMITS = { days: 30, bytes: 500_000_000, entries: 10_000 };
/** Making some room at once saves the next pushes from each rewriting the ref. */
const SHARE_AFTER_TRIMMING = 0.75;

/** A run or a note on the ref, with all its files. */
export interface RefEntry {
  folder: string;
  /** The run's id, or the note's file name. */
  subject: string;
  files: Map<string, StoredBlob>;
  /** The day of its last push, unless its marker is missing or dated in the future. */
  pushedAt: number | undefined;
}

export type Clock = "steady" | "jumped" | "doubtful";

export interface Expiry {
  /** Undefined if this machine's clock is in doubt. Then nothing expires for its age. */
  now: number | undefined;
  isSpared: (entry: RefEntry) => boolean;
  runsIn: (folder: string) => Promise<ListedRun[]>;
}

/** `files` are those of one folder. */
export function entriesIn(folder: string, files: Map<string, StoredBlob>, now: number): RefEntry[] {
  const entries = new Map<string, RefEntry>();
  for (const [name, blob] of files) {
    const marker = parsePushMarker(name);
    const subject = marker?.subject ?? (isNotes(folder) ? name : name.replace(/\..*/s, ""));
    const entry = remembered(entries, subject, () => {
      return { folder, subject, files: new Map(), pushedAt: undefined };
    });
    entry.files.set(name, blob);
    // A marker from a clock that is far ahead would keep its run for ever.
    if (marker && marker.time <= now + DAY_MS)
      entry.pushedAt = Math.max(entry.pushedAt ?? 0, marker.time);
  }
  return [...entries.values()];
}

/**
 * A wrong clock cannot be told from a long pause, and must not expire the whole ref. So one that is
 * over a week from the ref's commit is `doubtful`, until an earlier day's push agrees with it. Then
 * it has `jumped`, and the time in between counts towards no age.
 */
export function judgeClock(now: number, committedAt: number, entries: RefEntry[]): Clock {
  const isRecent = (time: number): boolean => Math.abs(now - time) <= LONGEST_GAP_MS;
  const isOfEarlierDay = ({ pushedAt }: RefEntry): boolean =>
    pushedAt !== undefined && now - pushedAt >= DAY_MS && isRecent(pushedAt);
  if (isRecent(committedAt)) return "steady";
  return entries.some(isOfEarlierDay) ? "jumped" : "doubtful";
}

/**
 * What is too old, and then the least recently pushed while the ref is too large. What overrules a
 * pass stays for as long as that pass does, whatever the limits.
 */
export async function expiredEntries(
  entries: RefEntry[],
  { now, isSpared, runsIn }: Expiry,
  limits = REF_LIMITS,
): Promise<RefEntry[]> {
  const isTooOld = ({ pushedAt }: RefEntry): boolean =>
    now !== undefined && pushedAt !== undefined && now - pushedAt >= (limits.days + 1) * DAY_MS;
  const old = new Set(entries.filter((entry) => isTooOld(entry) && !isSpared(entry)));
  const rest = entries.filter((entry) => !old.has(entry));

  const unwanted = new Map<string, RefEntry[]>();
  for (const entry of [...old, ...entriesOverLimit(rest, isSpared, limits)]) {
    remembered(unwanted, entry.folder, () => []).push(entry);
  }
  const expired: RefEntry[][] = [];
  for (const [folder, candidates] of unwanted) {
    expired.push(safeToRemove(candidates, await runsIn(folder)));
  }
  return expired.flat();
}

/** Git stores equal files once, so a manifest that twenty runs have counts once. */
function entriesOverLimit(
  entries: RefEntry[],
  isSpared: Expiry["isSpared"],
  limits: typeof REF_LIMITS,
): RefEntry[] {
  const uses = new Map<string, number>();
  let [bytes, count] = [0, 0];
  const tally = ({ files }: RefEntry, change: 1 | -1): void => {
    count += change;
    for (const { id, size } of files.values()) {
      const before = uses.get(id) ?? 0;
      uses.set(id, before + change);
      if (before === 0 || before + change === 0) bytes += change * (size ?? 0);
    }
  };
  const exceeds = (share: number): boolean =>
    bytes > limits.bytes * share || count > limits.entries * share;
  for (const entry of entries) tally(entry, 1);
  if (!exceeds(1)) return [];

  const dayOf = ({ pushedAt }: RefEntry): number => pushedAt ?? Number.MAX_SAFE_INTEGER;
  const leastRecentFirst = entries
    .filter((entry) => !isSpared(entry))
    .sort((a, b) => dayOf(a) - dayOf(b) || (a.subject < b.subject ? -1 : 1));
  const over: RefEntry[] = [];
  for (const entry of leastRecentFirst) {
    if (!exceeds(SHARE_AFTER_TRIMMING)) break;
    over.push(entry);
    tally(entry, -1);
  }
  return over;
}

function safeToRemove(candidates: RefEntry[], runs: ListedRun[]): RefEntry[] {
  const ids = new Set(candidates.map(({ subject }) => subject));
  const unwanted = runs.filter(({ runId }) => ids.has(runId));
  const free = new Set(removable(unwanted, runs));
  const needed = new Set(unwanted.filter((run) => !free.has(run)).map(({ runId }) => runId));
  return candidates.filter(({ subject }) => !needed.has(subject));
}

function isNotes(folder: string): boolean {
  return folder.split("/")[2] === "notes";
}
