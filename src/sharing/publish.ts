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
    const { isNoteInConflict, ...notes } = notesToSend(note, theirs);
    const planned = await planUpdate(place, state, { ...contents, ...notes });
    const update = { ...planned, isNoteInConflict };
    const { write, remove } = update.edits;
    if (dryRun || write.size + remove.size === 0) return update;

    const commit = await commitUpdate(ref.cwd, state.commit, update);
    if ((await ref.swap(state.commit, commit)) === "swapped") return update;
    // The workers of a matrix finish together, and must not keep retrying in step.
    await sleep(Math.random() * BACKOFF_MS * attempt);
  }
  const message = `Others pushed to ${ref.label} first, ${MOST_ATTEMPTS} times in a row. Nothing was sent; try again.`;
  throw new CheckpointError("git-failed", message);
}

/** Ours stays here if the ref's supersedes it. One that ours replaces unseen is kept beside it. */
function notesToSend(
  ours: StoredNote | undefined,
  theirs: StoredNote | undefined,
): Pick<PushContents, "note" | "displacedNote"> & Pick<Publication, "isNoteInConflict"> {
  if (!ours || !theirs) return { note: ours, isNoteInConflict: false };
  const isConflict = areInConflict(theirs, ours);
  if (supersedes(theirs, ours)) {
    return { note: undefined, isNoteInConflict: isConflict && ours.text !== null };
  }
  const displacedNote = isConflict && theirs.text !== null ? theirs : undefined;
  return { note: ours, displacedNote, isNoteInConflict: false };
}

async function commitUpdate(
  cwd: string,
  base: string | null,
  { edits, expired, committedAt }: RefUpdate,
): Promise<string> {
  // With a parent commit git sends only what is new, but expired files stay reachable through it.
  const keepsHistory =
    base !== null && expired.length === 0 && (await historyLength(cwd, base)) < MOST_COMMITS;
  return commitEdits(cwd, edits, { base, keepsHistory, time: committedAt });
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
