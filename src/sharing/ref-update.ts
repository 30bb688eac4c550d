import type { BlobMaker, Edits, NewBlob, StoredBlob } from "../git/data-commits.ts";
import { conflictFileName, noteFileName, noteText, type StoredNote } from "../store/notes.ts";
import { remembered } from "../support/memo.ts";
import type { OutgoingRun } from "./outgoing.ts";
import { type Clock, entriesIn, expiredEntries, judgeClock, type RefEntry } from "./ref-expiry.ts";
import {
  notesFolder,
  parsePushMarker,
  pushMarkerName,
  runsFolder,
  type SharedPlace,
} from "./ref-layout.ts";
import { type RefState, runsOnRef } from "./ref-source.ts";

export interface PushContents {
  runs: OutgoingRun[];
  note: StoredNote | undefined;
  /** The note that the ref has, if it gives way to one whose writer had not seen it. */
  displacedNote?: StoredNote | undefined;
  blobOf: BlobMaker;
}

export interface RefUpdate {
  edits: Edits;
  /** The date for the new commit. */
  committedAt: number;
  /** Those that the ref did not have whole. */
  sent: OutgoingRun[];
  isNoteSent: boolean;
  expired: RefEntry[];
}

interface Dates {
  clock: Clock;
  now: number;
  committedAt: number;
}

/** How the ref has to change. Other projects' evidence can expire; other layouts are not touched. */
export async function planUpdate(
  { ref, projectFolder }: SharedPlace,
  state: RefState,
  { runs, note, displacedNote, blobOf }: PushContents,
): Promise<RefUpdate> {
  const draft = new RefDraft(state);
  const sent = runs.filter(({ task, name, files, isOriginal }) =>
    draft.add(runsFolder(projectFolder, task), name.runId, files, { mayReplace: isOriginal }),
  );
  const addNote = (name: string, stored: StoredNote): boolean => {
    const files = new Map([[name, blobOf(Buffer.from(noteText(stored)))]]);
    return draft.add(notesFolder(projectFolder), name, files, { mayReplace: true });
  };
  const isNoteSent = note !== undefined && addNote(noteFileName(note.branch), note);
  if (displacedNote) addNote(conflictFileName(displacedNote), displacedNote);

  const now = Date.now();
  const { committedAt = now } = state;
  const entries = [...draft.folders].flatMap(([folder, files]) => entriesIn(folder, files, now));
  const clock = judgeClock(now, committedAt, entries);
  const expired = await expiredEntries(entries, {
    now: clock === "steady" ? now : undefined,
    isSpared: (entry) => draft.isBeingPushed(entry),
    runsIn: (folder) => runsOnRef(ref.cwd, folder, draft.folders.get(folder) ?? new Map()),
  });
  for (const entry of expired) draft.remove(entry);

  const gone = new Set(expired);
  const marker = blobOf(Buffer.alloc(0));
  for (const entry of entries.filter((entry) => !gone.has(entry))) {
    const days = newDaysOf(entry, draft.isBeingPushed(entry), { clock, now, committedAt });
    if (days) draft.setMarkers(entry, days, marker);
  }
  const date = clock === "doubtful" ? committedAt : now;
  return { edits: draft.edits, committedAt: date, sent, isNoteSent, expired };
}

/** Collects the edits of one push. */
class RefDraft {
  readonly edits: Edits = { write: new Map(), remove: new Set() };
  /** The ref's files, with the runs and notes that were added. */
  readonly folders: RefState["folders"];
  readonly #pushed = new Set<string>();

  constructor({ folders }: RefState) {
    this.folders = new Map([...folders].map(([folder, files]) => [folder, new Map(files)]));
  }

  /** Adds a run or a note, and says whether the ref lacked any of its files. */
  add(
    folder: string,
    subject: string,
    files: Map<string, NewBlob>,
    { mayReplace }: { mayReplace: boolean },
  ): boolean {
    this.#pushed.add(`${folder}/${subject}`);
    const present = remembered(this.folders, folder, () => new Map<string, StoredBlob>());
    const lacking = [...files].filter(([name, { id }]) => {
      const stored = present.get(name);
      return !stored || (mayReplace && (stored.id !== id || stored.size === null));
    });
    for (const [name, blob] of lacking) {
      this.edits.write.set(`${folder}/${name}`, blob);
      present.set(name, blob);
    }
    return lacking.length > 0;
  }

  isBeingPushed({ folder, subject }: RefEntry): boolean {
    return this.#pushed.has(`${folder}/${subject}`);
  }

  remove({ folder, files }: RefEntry): void {
    for (const name of files.keys()) this.edits.remove.add(`${folder}/${name}`);
  }

  /** Leaves the entry with a marker for each of these days, and no other. */
  setMarkers(entry: RefEntry, days: number[], marker: NewBlob): void {
    const wanted = days.map((day) => pushMarkerName(entry.subject, day));
    for (const name of wanted) {
      if (!entry.files.has(name)) this.edits.write.set(`${entry.folder}/${name}`, marker);
    }
    for (const name of markersOf(entry)) {
      if (!wanted.includes(name)) this.edits.remove.add(`${entry.folder}/${name}`);
    }
  }
}

/** The dates that the entry's markers should have, unless they are to stay as they are. */
function newDaysOf(
  entry: RefEntry,
  isBeingPushed: boolean,
  { clock, now, committedAt }: Dates,
): number[] | undefined {
  const { pushedAt } = entry;
  // To a clock that is a year slow, every marker looks wrong.
  if (clock === "doubtful" && pushedAt === undefined && markersOf(entry).length > 0)
    return undefined;
  // With only a slow clock's date, it would expire at the next push of a right one.
  if (isBeingPushed || pushedAt === undefined)
    return clock === "doubtful" && committedAt > now ? [now, committedAt] : [now];
  const isFromBeforeJump = clock === "jumped" && committedAt < now && pushedAt <= committedAt;
  return isFromBeforeJump ? [pushedAt + (now - committedAt)] : undefined;
}

function markersOf({ files }: RefEntry): string[] {
  return [...files.keys()].filter((name) => parsePushMarker(name));
}
