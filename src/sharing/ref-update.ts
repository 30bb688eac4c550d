import { type Edits, holdsBytes } from "../git/data-commits.ts";
import { noteFileName, type StoredNote } from "../store/notes.ts";
import { remembered } from "../support/memo.ts";
import type { Parcel } from "./outgoing.ts";
import { expiredItems, type Item, itemsIn } from "./ref-expiry.ts";
import { notesFolder, parseStamp, runsFolder, stampName } from "./ref-layout.ts";
import type { RefState } from "./ref-source.ts";

export interface Cargo {
  home: string;
  parcels: Parcel[];
  /** Only if the ref has none that supersedes it. */
  note: StoredNote | undefined;
}

export interface RefUpdate {
  edits: Edits;
  /** Those that the ref did not have whole. */
  sent: Parcel[];
  isNoteSent: boolean;
  expired: Item[];
}

/** How the ref has to change. Other projects' evidence can expire; other layouts are not touched. */
export function planUpdate(state: RefState, cargo: Cargo, now: number): RefUpdate {
  const edits: Edits = { write: new Map(), remove: new Set() };
  const offered = new Set<string>();
  const offer = (folder: string, subject: string, files: Files, mayReplace: boolean): boolean => {
    offered.add(`${folder}/${subject}`);
    const lacking = files.filter(([name, bytes]) => {
      const stored = state.folders.get(folder)?.get(name);
      return !stored || (mayReplace && !holdsBytes(stored, bytes));
    });
    for (const [name, bytes] of lacking) edits.write.set(`${folder}/${name}`, bytes);
    return lacking.length > 0;
  };

  const sent: Parcel[] = [];
  for (const parcel of cargo.parcels) {
    const { task, name, files, isOriginal } = parcel;
    const all: Files = [[name.fileName, files.record], ...files.companions];
    if (offer(runsFolder(cargo.home, task), name.runId, all, isOriginal)) sent.push(parcel);
  }
  let isNoteSent = false;
  if (cargo.note) {
    const name = noteFileName(cargo.note.branch);
    const bytes = Buffer.from(`${JSON.stringify(cargo.note, null, 2)}\n`);
    isNoteSent = offer(notesFolder(cargo.home), name, [[name, bytes]], true);
  }

  const isOffered = ({ folder, subject }: Item): boolean => offered.has(`${folder}/${subject}`);
  const items = itemsAfter(state, edits, now);
  const expired = expiredItems(items, { now, isSpared: isOffered });
  for (const { folder, names } of expired) {
    for (const name of names) edits.remove.add(`${folder}/${name}`);
  }
  const gone = new Set(expired);
  for (const item of items) {
    if (isOffered(item) || (item.pushedAt === undefined && !gone.has(item)))
      stamp(item, edits, now);
  }
  return { edits, sent, isNoteSent, expired };
}

type Files = [name: string, bytes: Buffer][];

function itemsAfter({ folders }: RefState, { write }: Edits, now: number): Item[] {
  const sizes = new Map<string, Map<string, number>>();
  for (const [folder, blobs] of folders) {
    sizes.set(folder, new Map([...blobs].map(([name, { size }]) => [name, size ?? 0])));
  }
  for (const [path, bytes] of write) {
    const slash = path.lastIndexOf("/");
    const [folder, name] = [path.slice(0, slash), path.slice(slash + 1)];
    remembered(sizes, folder, () => new Map()).set(name, bytes.length);
  }
  return [...sizes].flatMap(([folder, files]) => itemsIn(folder, files, now));
}

function stamp({ folder, subject, names }: Item, edits: Edits, now: number): void {
  const today = stampName(subject, now);
  if (!names.includes(today)) edits.write.set(`${folder}/${today}`, Buffer.alloc(0));
  for (const name of names) {
    if (name !== today && parseStamp(name)) edits.remove.add(`${folder}/${name}`);
  }
}
