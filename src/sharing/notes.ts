import type { Layout } from "../store/layout.ts";
import { LARGEST_NOTE_FILE, mergeNote, type ParsedNote, parseNote } from "../store/notes.ts";
import type { ReadableFolder, Source, Sourced } from "./source.ts";

const NOTE_FILE = /^[^.].*\.json(\.conflict-[0-9a-f]{16})?$/s;

export interface NoteProblem {
  /** Relative to the root in `push`, and to the source in `pull`. */
  path: string;
  message: string;
}

/** Two notes were each written without seeing the other. */
export interface NoteConflict {
  branch: string;
  /** Where the one that is not shown is kept, relative to the root. */
  path: string;
}

/** Those of `names` that the folder has. */
export async function readNotes(
  folder: ReadableFolder,
  names: string[],
): Promise<Map<string, ParsedNote>> {
  const present = names.filter((name) => folder.sizes.has(name));
  const contents = await folder.read(
    present.filter((name) => (folder.sizes.get(name) ?? Infinity) <= LARGEST_NOTE_FILE),
  );
  const parsed = (name: string): ParsedNote => {
    const content = contents.get(name) ?? { cause: "it is not a regular file of a note's size" };
    return Buffer.isBuffer(content) ? parseNote(content, name) : { kind: "damaged", ...content };
  };
  return new Map(present.map((name) => [name, parsed(name)]));
}

/** Takes each branch's note where it supersedes ours, and says for which branches it was. */
export async function importNotes(
  layout: Layout,
  sources: Source[],
): Promise<{ branches: string[]; problems: Sourced<NoteProblem>[]; conflicts: NoteConflict[] }> {
  const branches = new Set<string>();
  const problems: Sourced<NoteProblem>[] = [];
  const conflicts: NoteConflict[] = [];
  for (const { notes, label: source } of sources) {
    // Sorted, so that a note comes before those that it has displaced.
    const names = [...notes.sizes.keys()].filter((name) => NOTE_FILE.test(name)).sort();
    for (const [file, read] of await readNotes(notes, names)) {
      if (read.kind === "damaged") {
        problems.push({ path: `notes/${file}`, message: read.cause, source });
        continue;
      }
      // A note without a branch is about one checkout.
      const { branch } = read.note;
      if (branch === null) continue;
      const { isTaken, conflictPath } = await mergeNote(layout, read.note);
      if (isTaken) branches.add(branch);
      if (conflictPath !== undefined) conflicts.push({ branch, path: conflictPath });
    }
  }
  return { branches: [...branches], problems, conflicts };
}
