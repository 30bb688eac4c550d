import { chmodSync, mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, isAbsolute, join, posix, resolve, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { InputFile } from "../../inputs/input-file.ts";
import { isAbsent } from "../../support/errors.ts";
import { type DiskPath, type RootPath, spellsOutside } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";
import { cloneFile } from "./clone-file.ts";
import { type Relocation, textOfLink } from "./relocation.ts";

const FILES_BETWEEN_PAUSES = 512;

/** An input, ready to be put into a copy. */
export type SourceFile = {
  path: RootPath;
  /** `path` as the disk spells it, which differs for a name that is not in NFC. */
  spelling: string;
  location: DiskPath;
  isIgnored: boolean;
} & (
  | { kind: "file"; mtimeMs: number; needsExecutableBit: boolean }
  | { kind: "link"; text: string }
);

export function sourceFileOf({ path, source, type, mtimeMs }: InputFile): SourceFile {
  const { location, isIgnored = false } = source;
  const spelling = location.endsWith(path) ? path : spellingOf(path, location);
  if (type === "l")
    return { path, spelling, location, isIgnored, kind: "link", text: textOfLink(location) };
  // Where git keeps the bit because the file system cannot, the file itself may lack it.
  const needsExecutableBit = source.isExecutable === true;
  return { path, spelling, location, isIgnored, kind: "file", mtimeMs, needsExecutableBit };
}

function spellingOf(path: RootPath, location: DiskPath): string {
  const depth = path.split("/").length;
  return location.split("/").slice(-depth).join("/");
}

/** Whether the link would lead somewhere else from a copy: to the original, or to nothing. */
export function needsRetargeting(file: SourceFile): boolean {
  if (file.kind !== "link") return false;
  const text = file.text.split(sep).join("/");
  return isAbsolute(file.text) || spellsOutside(posix.join(posix.dirname(file.path), text));
}

export interface CopyTarget {
  folder: DiskPath;
  signal: AbortSignal;
  /** Without it, every link keeps its text. */
  links?: { root: DiskPath; relocation: Relocation };
}

/** Pauses now and then, so that Ctrl-C gets through. */
export async function copyFiles(files: Iterable<SourceFile>, target: CopyTarget): Promise<void> {
  const folders = new Set<string>();
  let copied = 0;
  for (const file of files) {
    const to = `${target.folder}/${file.spelling}`;
    const folder = dirname(to);
    if (!folders.has(folder)) mkdirSync(systemPath(folder), { recursive: true });
    folders.add(folder);
    copyFile(file, to, target);
    if (++copied % FILES_BETWEEN_PAUSES > 0) continue;
    await nextTurn();
    target.signal.throwIfAborted();
  }
}

function copyFile(file: SourceFile, to: DiskPath, { links }: CopyTarget): void {
  const copy = systemPath(to);
  if (file.kind === "link") {
    if (!links || !needsRetargeting(file)) symlinkSync(systemPath(file.text), copy);
    else links.relocation.link(resolve(dirname(join(links.root, file.spelling)), file.text), to);
    return;
  }
  try {
    cloneFile(file.location, to);
  } catch (error) {
    // Deleted since it was listed. The run is recorded under the files that the copy does hold.
    if (isAbsent(error)) return;
    throw error;
  }
  if (file.needsExecutableBit) chmodSync(copy, 0o755);
  // Make would otherwise regenerate a committed `configure` because it was copied first.
  utimesSync(copy, file.mtimeMs / 1000, file.mtimeMs / 1000);
}

/** The folders above each of the paths, outermost first, starting with "". */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set([""]);
  for (const path of paths) {
    if (folders.has(path.slice(0, Math.max(0, path.lastIndexOf("/"))))) continue;
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index));
  }
  return folders;
}
