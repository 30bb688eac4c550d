import { renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { maskText } from "../capture/mask.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { fileNameFor } from "../support/file-names.ts";
import { readIfPresent } from "../support/files.ts";
import { decodeText } from "../support/text.ts";
import { writeDurably, writeFailure } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";
import { conforms } from "./record.ts";

/** In characters: a note has to fit into an agent's start brief. */
const LONGEST_NOTE = 4000;
export const LARGEST_NOTE_FILE = 2 ** 20;
// No branch can have a tilde in its name.
const NO_BRANCH = "~no-branch";

const isTime = (text: string): boolean => /^\d{4}-/.test(text) && new Date(text).toJSON() === text;

const noteSchema = z.looseObject({
  /** Null outside git, and on a detached HEAD. */
  branch: z.string().min(1).nullable(),
  /** Null once cleared. The file stays, so that an older copy from elsewhere cannot come back. */
  text: z.string().max(LONGEST_NOTE).nullable(),
  writtenAt: z.string().refine(isTime),
});

export type StoredNote = z.infer<typeof noteSchema>;

export type ParsedNote = { kind: "intact"; note: StoredNote } | { kind: "damaged"; cause: string };

export function noteFileName(branch: string | null): string {
  return `${branch === null ? NO_BRANCH : fileNameFor(branch)}.json`;
}

/** Relative to the root, for messages. */
export function notePath(layout: Layout, branch: string | null): string {
  return `${layout.evidencePath}/notes/${noteFileName(branch)}`;
}

export function readNote(layout: Layout, branch: string | null): ParsedNote | { kind: "none" } {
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
  if (!conforms(noteSchema, note)) return { kind: "damaged", cause: "it is not a note" };
  if (noteFileName(note.branch) !== fileName) {
    return { kind: "damaged", cause: "it belongs to another branch" };
  }
  return { kind: "intact", note };
}

/** Which of two copies of a branch's note stands. Every machine gives the same answer. */
export function supersedes(note: StoredNote, other: StoredNote): boolean {
  if (note.writtenAt !== other.writtenAt) return note.writtenAt > other.writtenAt;
  if (note.text === null || other.text === null) return other.text !== null;
  return note.text > other.text;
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
  // After the note that it replaces, even if that one came from a clock that runs ahead.
  const earliest = old.kind === "intact" ? Date.parse(old.note.writtenAt) + 1 : 0;
  const writtenAt = new Date(Math.max(Date.now(), earliest)).toISOString();
  const note = { branch, text: masked, writtenAt };
  await store(layout, note, old.kind === "damaged");
  return note;
}

/** Takes a note from elsewhere if it supersedes the one here, and says whether it did. */
export async function mergeNote(layout: Layout, note: StoredNote): Promise<boolean> {
  const old = readNote(layout, note.branch);
  if (old.kind === "intact" && !supersedes(note, old.note)) return false;
  await store(layout, note, old.kind === "damaged");
  return true;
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
  await writeDurably(location, `${JSON.stringify(note, null, 2)}\n`);
}
