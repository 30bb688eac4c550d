import { sha256 } from "../support/digest.ts";
import { readIfPresent } from "../support/files.ts";
import { byteOrder } from "../support/raw-names.ts";
import { withoutRepeats } from "../support/text.ts";
import type { InputFile } from "./input-file.ts";
import { compareWithManifest, type ManifestDifference, manifestPieces } from "./manifest.ts";
import { isSameStamp } from "./stamp.ts";
import type { TaskInputs } from "./task-inputs.ts";

const LARGEST_TEXT = 16 * 2 ** 20;
const NO_CHANGES: FileChanges = { added: [], removed: [], modified: [] };

export interface FileChanges {
  added: string[];
  removed: string[];
  modified: string[];
  /** Set if every modified file differs in this way alone. */
  onlyIn?: "line-endings" | "executable-bit";
}

export interface ChangesDuringRun extends FileChanges {
  /** Written to, and left with the bytes that they had. Also listed in `modified`. */
  rewritten: string[];
}

/** What may be done about the inputs that were written during a run. */
export interface WrittenInputs {
  /** Entries that cover the generated files, and no source. */
  outputs: string[];
  /** Entries for the files that kept their bytes. */
  allowRewrite: string[];
  /** The files that may be sources, and so must stay inputs. */
  edited: string[];
}

export function changesSince(manifest: Iterable<string>, current: TaskInputs): FileChanges {
  const { added, removed, modified } = compareWithManifest(manifest, current.files());
  const changes = { added, removed, modified: modified.map(({ after }) => after.path) };
  if (modified.length === 0) return changes;
  if (modified.every(({ before, after }) => before.hash === after.hash)) {
    return { ...changes, onlyIn: "executable-bit" };
  }
  const isLineEndings = modified.every((pair) => differsInLineEndings(pair, current.files()));
  return isLineEndings ? { ...changes, onlyIn: "line-endings" } : changes;
}

export function changeCount({ added, removed, modified }: FileChanges): number {
  return added.length + removed.length + modified.length;
}

export function changesBetween(before: TaskInputs, after: TaskInputs): FileChanges {
  return changesSince(manifestPieces(before.files()), after);
}

/** `alsoRewritten` are files that the run rests on through its prerequisites. */
export function changesDuring(
  before: TaskInputs,
  after: TaskInputs,
  mayRewrite: (path: string) => boolean,
  alsoRewritten: string[] = [],
): ChangesDuringRun {
  const { added, removed, modified } =
    before.digest === after.digest ? NO_CHANGES : changesBetween(before, after);
  const written = withoutRepeats([...rewrittenBetween(before, after), ...alsoRewritten]);
  const rewritten = written.filter((path) => !mayRewrite(path)).sort(byteOrder);
  return { added, removed, modified: [...modified, ...rewritten].sort(byteOrder), rewritten };
}

/** The files that were written to, and have the bytes that they had. */
export function rewrittenBetween(before: TaskInputs, after: TaskInputs): string[] {
  const isSame = before.digest === after.digest;
  const rewritten: string[] = [];
  const [oldFiles, newFiles] = [before.files(), after.files()];
  for (const [index, file] of newFiles.entries()) {
    const old = isSame ? oldFiles[index] : fileAt(oldFiles, file.path);
    // Writing to a FIFO changes its times, though nothing was edited.
    if (!old || file.type === "s" || old.hash !== file.hash || old.type !== file.type) continue;
    if (!isSameStamp(old, file)) rewritten.push(file.path);
  }
  return rewritten;
}

/** Only the old hash is kept, so this converts the new bytes both ways and compares hashes. */
function differsInLineEndings(
  { before, after }: ManifestDifference["modified"][number],
  files: readonly InputFile[],
): boolean {
  const file = fileAt(files, after.path);
  if (!file || before.type !== after.type) return false;
  try {
    const text =
      readIfPresent(file.source.location, { mostBytes: LARGEST_TEXT })?.toString("latin1") ?? "";
    const hashWith = (ending: string): string =>
      sha256(Buffer.from(text.replace(/\r?\n/g, ending), "latin1"));
    return hashWith("\n") === before.hash || hashWith("\r\n") === before.hash;
  } catch {
    return false;
  }
}

function fileAt(files: readonly InputFile[], path: string): InputFile | undefined {
  let [low, high] = [0, files.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const order = byteOrder(files[middle]?.path ?? "", path);
    if (order === 0) return files[middle];
    if (order < 0) low = middle + 1;
    else high = middle - 1;
  }
  return undefined;
}
