import type { BlobMaker, Edits, NewBlob, StoredBlob } from "../git/data-commits.ts";
import { noteFileName, noteText, type StoredNote } from "../store/notes.ts";
import { remembered } from "../support/memo.ts";
import type { OutgoingRun } from "./outgoing.ts";
import { entriesIn, expiredEntries, isClockPlausible, type RefEntry } from "./ref-expiry.ts";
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

/** How the ref has to change. Other projects' evidence can expire; other layouts are not touched. */
export async function planUpdate(
  { ref, projectFolder }: SharedPlace,
  state: RefState,
  { runs, note, blobOf }: PushContents,
): Promise<RefUpdate> {
  const edits: Edits = { write: new Map(), remove: new Set() };
  const folders = new Map([...state.folders].map(([folder, files]) => [folder, new Map(files)]));
  const pushed = new Set<string>();
  const add = (
    folder: string,
    subject: string,
    files: Map<string, NewBlob>,
    mayReplace: boolean,
  ): boolean => {
    pushed.add(`${folder}/${subject}`);
    const present = remembered(folders, folder, () => new Map<string, StoredBlob>());
    const lacking = [...files].filter(([name, { id }]) => {
      const stored = present.get(name);
      return !stored || (mayReplace && (stored.id !== id || stored.size === null));
    });
    for (const [name, blob] of lacking) {
      edits.write.set(`${folder}/${name}`, blob);
      present.set(name, blob);
    }
    return lacking.length > 0;
  };

  const sent = runs.filter(({ task, name, files, isOriginal }) =>
    add(runsFolder(projectFolder, task), name.runId, files, isOriginal),
  );
  let isNoteSent = false;
  if (note) {
    const name = noteFileName(note.branch);
    const files = new Map([[name, blobOf(Buffer.from(noteText(note)))]]);
    isNoteSent = add(notesFolder(projectFolder), name, files, true);
  }

  const now = Date.now();
  const { committedAt = now } = state;
  const entries = [...folders].flatMap(([folder, files]) => entriesIn(folder, files, now));
  const trustsClock = isClockPlausible(now, committedAt, entries);
  const isBeingPushed = ({ folder, subject }: RefEntry): boolean =>
    pushed.has(`${folder}/${subject}`);
  const expired = await expiredEntries(entries, {
    now: trustsClock ? now : undefined,
    isSpared: isBeingPushed,
    runsIn: (folder) => runsOnRef(ref.cwd, folder, folders.get(folder) ?? new Map()),
  });
  for (const { folder, files } of expired) {
    for (const name of files.keys()) edits.remove.add(`${folder}/${name}`);
  }

  const gone = new Set(expired);
  const marker = blobOf(Buffer.alloc(0));
  for (const entry of entries.filter((entry) => !gone.has(entry))) {
    // To a clock that is a year slow, every marker looks wrong.
    const isAhead = entry.pushedAt === undefined && markersOf(entry).length > 0;
    if (isAhead && !trustsClock) continue;
    if (!isBeingPushed(entry) && entry.pushedAt !== undefined) continue;
    const today = pushMarkerName(entry.subject, now);
    if (!entry.files.has(today)) edits.write.set(`${entry.folder}/${today}`, marker);
    for (const name of markersOf(entry)) {
      if (name !== today) edits.remove.add(`${entry.folder}/${name}`);
    }
  }
  return { edits, committedAt: trustsClock ? now : committedAt, sent, isNoteSent, expired };
}

function markersOf({ files }: RefEntry): string[] {
  return [...files.keys()].filter((name) => parsePushMarker(name));
}
