import { secretValues } from "../capture/secrets.ts";
import { branchBeingRebased, currentBranch } from "../git/work-tree.ts";
import { notePath, readNote, writeNote } from "../store/notes.ts";
import { CheckpointError } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import type { Project } from "./project.ts";

/** What somebody said about the work on a branch. It is a claim, and no verdict depends on it. */
export interface Note {
  branch: string | null;
  text: string;
  writtenAt: string;
}

export interface NoteFields {
  note: Note | null;
  /** Present if the branch has a note that cannot be read. */
  noteProblem?: string;
}

export interface NoteReport extends NoteFields {
  version: 1;
  ok: true;
  root: DiskPath;
  branch: string | null;
}

/** `checkedOut` is the current branch. A damaged note is named, and stops nothing. */
export function noteFields(project: Project, checkedOut: string | null): NoteFields {
  const { layout } = project;
  const branch = checkedOut ?? branchBehindDetachedHead(project);
  const read = readNote(layout, branch);
  if (read.kind === "damaged") {
    const noteProblem = `${notePath(layout, branch)} cannot be read: ${read.cause}. A new note sets it aside.`;
    return { note: null, noteProblem };
  }
  if (read.kind === "none" || read.note.text === null) return { note: null };
  return { note: { branch, text: read.note.text, writtenAt: read.note.writtenAt } };
}

export async function currentNote(project: Project): Promise<NoteReport> {
  const branch = await noteBranch(project);
  return { version: 1, ok: true, root: project.root, branch, ...noteFields(project, branch) };
}

/** Replaces the current branch's note, or with null clears it. */
export async function setNote(project: Project, text: string | null): Promise<NoteReport> {
  const tidy = text === null ? null : text.replace(/\r\n?/g, "\n").trim();
  if (tidy === "") {
    const message = "The note is empty. To remove a note, run: checkpoint note --clear";
    throw new CheckpointError("usage", message);
  }
  const secrets = secretValues(project.env, project.registry.secrets);
  await writeNote(project.layout, { branch: await noteBranch(project), text: tidy }, secrets);
  return currentNote(project);
}

/** The branch whose note is read and written. */
export async function noteBranch(project: Project): Promise<string | null> {
  return (await currentBranch(project.root)) ?? branchBehindDetachedHead(project);
}

/** A rebase detaches HEAD, and so do GitHub and GitLab when they check out a proposed change. */
function branchBehindDetachedHead({ root, env }: Project): string | null {
  return branchBeingRebased(root) || env.GITHUB_HEAD_REF || env.CI_COMMIT_REF_NAME || null;
}
