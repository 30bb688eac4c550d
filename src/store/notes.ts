import { renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { maskText } from "../capture/mask.ts";
import { DAY_MS } from "../support/duration.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { fileNameFor } from "../support/file-names.ts";
import { namesIn, readIfPresent } from "../support/files.ts";
import { nestsTooDeeply } from "../support/json-depth.ts";
import { decodeText, withoutRepeats } from "../support/text.ts";
import { writeDurably, writeFailure } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";
import { areInConflict, noteId, supersedes } from "./note-order.ts";
import { conforms } from "./record.ts";

/** In characters: a note has to fit into an agent's start brief. */
const LONGEST_NOTE = 4000;
export const LARGEST_NOTE_FILE = 2 ** 20;
// No branch can have a tilde in its name.
const NO_BRANCH = "~no-branch";
const CONFLICT = ".conflict-";
const MOST_REPLACED = 100;

const isTime = (text: string): boolean => /^\d{4}-/.test(text) && new Date(text).toJSON() === text;

const noteSchema = z.looseObject({
  /** Null outside git, and on a detached HEAD. */
  branch: z.string().min(1).nullable(),
  /** Null once cleared. The file stays, so that an older copy from elsewhere cannot come back. */
  text: z.string().max(LONGEST_NOTE).nullable(),
  writtenAt: z.string().refine(isTime),
  /** The ids of the last notes that its writer had seen. */
  replaces: z.array(z.string()).optional(),
});

export type StoredNote = z.infer<typeof noteSchema>;

export type ParsedNote = { kind: "intact"; note: StoredNote } | { kind: "damaged"; cause: string };

export function noteFileName(branch: string | null): string {
  return `${branch === null ? NO_BRANCH : fileNameFor(branch)}.json`;
}

/** Where a note is kept that has lost a conflict. */
export function conflictFileName(note: StoredNote): string {
  return noteFileName(note.branch) + CONFLICT + noteId(note);
}

/** Relative to the root, for messages. */
export function notePath(layout: Layout, branch: string | null): string {
  return `${layout.evidencePath}/notes/${noteFileName(branch)}`;
}

export function readNote(layout: Layout, branch: string | null): ParsedNote | { kind: "none" } {
  const own = readFrom(layout, branch);
  const commonLayout = commonLayoutFor(layout, branch);
  const common = commonLayout && readFrom(commonLayout, branch);
  if (common?.kind !== "intact" || own.kind === "damaged") return own;
  return own.kind === "none" || supersedes(common.note, own.note) ? common : own;
}

/** A note without a branch is about one checkout. */
function commonLayoutFor({ common }: Layout, branch: string | null): Layout | undefined {
  return branch === null ? undefined : common?.layout;
}

function readFrom(layout: Layout, branch: string | null): ParsedNote | { kind: "none" } {
  const fileName = noteFileName(branch);
  try {
    const bytes = readIfPresent(join(layout.notes, fileName), { mostBytes: LARGEST_NOTE_FILE });
    return bytes ? parseNote(bytes, fileName) : { kind: "none" };
  } catch (error) {
    return { kind: "damaged", cause: causeOf(error) };
  }
}

export function parseNote(bytes: Uint8Array, fileName: string): ParsedNote {
  if (bytes.length > LARGEST_NOTE_FILE) return { kind: "damaged", cause: "it is too large" };
  let note: unknown;
  try {
    note = JSON.parse(decodeText(bytes));
  } catch {
    return { kind: "damaged", cause: "it is not valid JSON" };
  }
  if (nestsTooDeeply(note)) return { kind: "damaged", cause: "it nests too deeply" };
  if (!conforms(noteSchema, note)) return { kind: "damaged", cause: "it is not a note" };
  if (noteFileName(note.branch) !== fileName && conflictFileName(note) !== fileName) {
    return { kind: "damaged", cause: "it belongs to another branch" };
  }
  return { kind: "intact", note };
}

export function noteText(note: StoredNote): string {
  return `${JSON.stringify(note, null, 2)}\n`;
}

/** Replaces the branch's note, or with null clears it. `secrets` never reach the disk. */
export async function writeNote(
  layout: Layout,
  { branch, text }: { branch: string | null; text: string | null },
  secrets: readonly string[],
): Promise<StoredNote> {
  const masked = text === null ? null : maskText(text, secrets);
  if (masked !== null && masked.length > LONGEST_NOTE) {
    const message = `The note has ${masked.length} characters, and ${LONGEST_NOTE} is the most. Keep the goal and what remains, and put the rest in a file.`;
    throw new CheckpointError("usage", message);
  }
  const old = readNote(layout, branch);
  const previous = old.kind === "intact" ? old.note : undefined;
  const seen = [
    ...conflictIds(layout, branch),
    ...(previous ? [...(previous.replaces ?? []), noteId(previous)] : []),
  ];
  const replaces = withoutRepeats(seen).slice(-MOST_REPLACED);
  const note = { branch, text: masked, writtenAt: dateAfter(previous), replaces };
  await store(layout, note, old.kind === "damaged");
  return note;
}

/** Earlier releases go by the date alone, so it follows that of a clock which is a little fast. */
function dateAfter(previous: StoredNote | undefined): string {
  const now = Date.now();
  const earliest = previous ? Date.parse(previous.writtenAt) + 1 : now;
  return new Date(earliest > now + DAY_MS ? now : Math.max(now, earliest)).toISOString();
}

/**
 * Takes a note from elsewhere if it supersedes the one here. If the two are in conflict, the loser
 * is kept beside the winner, and `conflictPath` says where, unless it was there already.
 */
export async function mergeNote(
  layout: Layout,
  note: StoredNote,
): Promise<{ isTaken: boolean; conflictPath: string | undefined }> {
  const old = readNote(layout, note.branch);
  const ours = old.kind === "intact" ? old.note : undefined;
  const isTaken = !ours || supersedes(note, ours);
  const isConflict = ours !== undefined && areInConflict(note, ours);
  const conflictPath = isConflict
    ? await keepConflicting(layout, isTaken ? ours : note)
    : undefined;
  if (isTaken) await store(layout, note, old.kind === "damaged");
  return { isTaken, conflictPath };
}

async function keepConflicting(layout: Layout, note: StoredNote): Promise<string | undefined> {
  const id = noteId(note);
  if (note.text === null || conflictIds(layout, note.branch).includes(id)) return undefined;
  prepareFolders(layout, layout.notes);
  const path = `${layout.evidencePath}/notes/${conflictFileName(note)}`;
  await writeDurably(join(layout.root, path), noteText(note));
  return path;
}

function conflictIds(layout: Layout, branch: string | null): string[] {
  const prefix = noteFileName(branch) + CONFLICT;
  const names = namesIn(layout.notes).filter((name) => name.startsWith(prefix));
  return names.map((name) => name.slice(prefix.length));
}

async function store(layout: Layout, note: StoredNote, isOldDamaged: boolean): Promise<void> {
  prepareFolders(layout, layout.notes);
  const location = join(layout.notes, noteFileName(note.branch));
  try {
    // It may hold someone's words between conflict markers.
    if (isOldDamaged) renameSync(location, `${location}.damaged-${Date.now()}`);
  } catch (error) {
    throw writeFailure(location, error);
  }
  await writeDurably(location, noteText(note));
  const common = commonLayoutFor(layout, note.branch);
  // A sandbox may keep git's folder read-only, and the note must still be saved here.
  if (common) await store(common, note, false).catch(() => {});
}
