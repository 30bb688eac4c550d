import { type Edits, holdsBytes } from "../git/data-commits.ts";
import { noteFileName, type StoredNote } from "../store/notes.ts";
import { remembered } from "../support/memo.ts";
import type { OutgoingRun } from "./outgoing.ts";
import { entriesIn, expiredEntries, type RefEntry } from "./ref-expiry.ts";
import { notesFolder, parsePushMarker, pushMarkerName, runsFolder } from "./ref-layout.ts";
import type { RefState } from "./ref-source.ts";

export interface PushContents {
  projectFolder: string;
  runs: OutgoingRun[];
  /** Only if the ref has none that supersedes it. */
  note: StoredNote | undefined;
}

export interface RefUpdate {
  edits: Edits;
  /** Those that the ref did not have whole. */
  sent: OutgoingRun[];
  isNoteSent: boolean;
  expired: RefEntry[];
}

/** How the ref has to change. Other projects' evidence can expire; other layouts are not touched. */
export function planUpdate(state: RefState, contents: PushContents, now: number): RefUpdate {
  const edits: Edits = { write: new Map(), remove: new Set() };
  const pushed = new Set<string>();
  const add = (folder: string, subject: string, files: Files, mayReplace: boolean): boolean => {
    pushed.add(`${folder}/${subject}`);
    const lacking = files.filter(([name, bytes]) => {
      const stored = state.folders.get(folder)?.get(name);
      return !stored || (mayReplace && !holdsBytes(stored, bytes));
    });
    for (const [name, bytes] of lacking) edits.write.set(`${folder}/${name}`, bytes);
    return lacking.length > 0;
  };

  const sent: OutgoingRun[] = [];
  for (const run of contents.runs) {
    const { task, name, files, isOriginal } = run;
    const all: Files = [[name.fileName, files.record], ...files.attachments];
    if (add(runsFolder(contents.projectFolder, task), name.runId, all, isOriginal)) sent.push(run);
  }
  let isNoteSent = false;
  if (contents.note) {
    const name = noteFileName(contents.note.branch);
    const bytes = Buffer.from(`${JSON.stringify(contents.note, null, 2)}\n`);
    isNoteSent = add(notesFolder(contents.projectFolder), name, [[name, bytes]], true);
  }

  const isBeingPushed = ({ folder, subject }: RefEntry): boolean =>
    pushed.has(`${folder}/${subject}`);
  const entries = entriesAfter(state, edits, now);
  const expired = expiredEntries(entries, { now, isSpared: isBeingPushed });
  for (const { folder, names } of expired) {
    for (const name of names) edits.remove.add(`${folder}/${name}`);
  }
  const gone = new Set(expired);
  for (const entry of entries) {
    if (isBeingPushed(entry) || (entry.pushedAt === undefined && !gone.has(entry)))
      markPushed(entry, edits, now);
  }
  return { edits, sent, isNoteSent, expired };
}

type Files = [name: string, bytes: Buffer][];

function entriesAfter({ folders }: RefState, { write }: Edits, now: number): RefEntry[] {
  const sizes = new Map<string, Map<string, number>>();
  for (const [folder, blobs] of folders) {
    sizes.set(folder, new Map([...blobs].map(([name, { size }]) => [name, size ?? 0])));
  }
  for (const [path, bytes] of write) {
    const slash = path.lastIndexOf("/");
    const [folder, name] = [path.slice(0, slash), path.slice(slash + 1)];
    remembered(sizes, folder, () => new Map()).set(name, bytes.length);
  }
  return [...sizes].flatMap(([folder, files]) => entriesIn(folder, files, now));
}

function markPushed({ folder, subject, names }: RefEntry, edits: Edits, now: number): void {
  const today = pushMarkerName(subject, now);
  if (!names.includes(today)) edits.write.set(`${folder}/${today}`, Buffer.alloc(0));
  for (const name of names) {
    if (name !== today && parsePushMarker(name)) edits.remove.add(`${folder}/${name}`);
  }
}
