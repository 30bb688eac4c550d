import { setTimeout as sleep } from "node:timers/promises";
import { commitEdits, historyLength } from "../git/data-commits.ts";
import { areInConflict, supersedes } from "../store/note-order.ts";
import { noteFileName, type StoredNote } from "../store/notes.ts";
import { CheckpointError } from "../support/errors.ts";
import { readNotes } from "./notes.ts";
import type { SharedPlace } from "./ref-layout.ts";
import { fetchRef, type RefState, refSource } from "./ref-source.ts";
import { type PushContents, planUpdate, type RefUpdate } from "./ref-update.ts";

const MOST_ATTEMPTS = 20;
const BACKOFF_MS = 500;
const MOST_COMMITS = 50;

export interface Publication extends RefUpdate {
  /** Whether the note stayed here because the ref has one that its writer had not seen. */
  isNoteInConflict: boolean;
}

/** Adds to the ref by compare-and-swap: whoever loses a race starts again from what the winner left. */
export async function publish(
  place: SharedPlace,
  contents: PushContents,
  { dryRun }: { dryRun: boolean },
): Promise<Publication> {
  const { ref } = place;
  const { note } = contents;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const state = await fetchRef(place);
    const theirs = note && (await noteOnRef(place, state, note.branch));
    const noteStays = note !== undefined && theirs !== undefined && supersedes(theirs, note);
    const isConflict = note !== undefined && theirs !== undefined && areInConflict(theirs, note);
    const notes = noteStays
      ? { note: undefined }
      : { note, displacedNote: isConflict && theirs.text !== null ? theirs : undefined };
    const update = {
      ...(await planUpdate(place, state, { ...contents, ...notes })),
      isNoteInConflict: noteStays && note.text !== null && isConflict,
    };
    const { write, remove } = update.edits;
    if (dryRun || write.size + remove.size === 0) return update;

    // With a parent commit git sends only what is new, but expired files stay reachable through it.
    const base = state.commit;
    const keepsHistory =
      base !== null &&
      update.expired.length === 0 &&
      (await historyLength(ref.cwd, base)) < MOST_COMMITS;
    const commit = await commitEdits(ref.cwd, update.edits, {
      base,
      keepsHistory,
      time: update.committedAt,
    });
    if ((await ref.swap(base, commit)) === "swapped") return update;
    // The workers of a matrix finish together, and must not keep retrying in step.
    await sleep(Math.random() * BACKOFF_MS * attempt);
  }
  const message = `Others pushed to ${ref.label} first, ${MOST_ATTEMPTS} times in a row. Nothing was sent; try again.`;
  throw new CheckpointError("git-failed", message);
}

async function noteOnRef(
  place: SharedPlace,
  state: RefState,
  branch: string | null,
): Promise<StoredNote | undefined> {
  const name = noteFileName(branch);
  const read = (await readNotes(refSource(place, state).notes, [name])).get(name);
  return read?.kind === "intact" ? read.note : undefined;
}
