import { digestOf } from "../support/digest.ts";

/** What decides between two notes of one branch. */
export interface NoteVersion {
  text: string | null;
  writtenAt: string;
  /** The ids of the notes that its writer had seen. */
  replaces?: string[] | undefined;
}

export function noteId({ text, writtenAt }: NoteVersion): string {
  return digestOf({ text, writtenAt }).slice(0, 16);
}

/** Whether neither was written in knowledge of the other, so that the loser's words must be kept. */
export function areInConflict(note: NoteVersion, other: NoteVersion): boolean {
  return note.text !== other.text && !replaces(note, other) && !replaces(other, note);
}

/**
 * Which of two notes is shown: the one whose writer had seen the other. Between notes in conflict
 * the later date only picks the one to show, and a date in the future counts as the earliest.
 */
export function supersedes(note: NoteVersion, other: NoteVersion, now = Date.now()): boolean {
  if (replaces(note, other) || replaces(other, note)) return replaces(note, other);
  const isAhead = ({ writtenAt }: NoteVersion): boolean => Date.parse(writtenAt) > now;
  if (isAhead(note) !== isAhead(other)) return isAhead(other);
  if (note.writtenAt !== other.writtenAt) return note.writtenAt > other.writtenAt;
  if (note.text === null || other.text === null) return other.text !== null;
  return note.text > other.text;
}

function replaces(note: NoteVersion, other: NoteVersion): boolean {
  return note.replaces?.includes(noteId(other)) ?? false;
}
