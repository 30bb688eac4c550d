import { createHash } from "node:crypto";
import type { RootPath } from "../support/paths.ts";
import { byteOrder } from "../support/raw-names.ts";

// A line a file, in byte order: its type letter, its SHA-256 and its path, with spaces between.
const HASH_AT = 2;
export const PATH_AT = HASH_AT + 64 + 1;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they would break the lines
const NEEDS_QUOTES = /^"|[\x00-\x1f\ud800-\udfff]/;
const PIECE_LENGTH = 32_000;

export interface ManifestLine {
  type: string;
  hash: string;
  path: RootPath;
}

export interface ManifestDifference {
  added: string[];
  removed: string[];
  modified: { before: ManifestLine; after: ManifestLine }[];
}

/** By the list's first file. The scan after a check finds the very objects of the one before it. */
const HASHED_LISTS = new WeakMap<ManifestLine, { files: readonly ManifestLine[]; hash: string }>();

export function manifestHash(files: readonly ManifestLine[]): string {
  const [first] = files;
  const known = first && HASHED_LISTS.get(first);
  if (known && isSameList(known.files, files)) return known.hash;

  const digest = createHash("sha256");
  for (const piece of manifestPieces(files)) digest.update(piece);
  const hash = digest.digest("hex");
  if (first) HASHED_LISTS.set(first, { files, hash });
  return hash;
}

function isSameList(a: readonly ManifestLine[], b: readonly ManifestLine[]): boolean {
  return a.length === b.length && a.every((file, index) => file === b[index]);
}

export function manifestText(files: readonly ManifestLine[]): string {
  return [...manifestPieces(files)].join("");
}

/** As one string, a large manifest would take many times its size in memory. */
export function* manifestPieces(files: readonly ManifestLine[]): Generator<string> {
  let piece = "";
  for (const file of files) {
    piece += `${lineOf(file)}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

/** Cuts a stored manifest into pieces of whole lines. */
export function* piecesOfStored(bytes: Buffer): Generator<string> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start + PIECE_LENGTH) + 1 || bytes.length;
    yield bytes.toString("utf8", start, end);
    start = end;
  }
}

export function parseManifest(text: string): ManifestLine[] {
  return linesOf(text).map(parseLine);
}

/** `pieces` are the manifest in whole lines. Only the lines that differ are parsed. */
export function compareWithManifest(
  pieces: Iterable<string>,
  files: readonly ManifestLine[],
): ManifestDifference {
  const difference: ManifestDifference = { added: [], removed: [], modified: [] };
  let index = 0;

  const compare = (line: string): void => {
    const before = parseLine(line);
    let after = files[index];
    for (; after && byteOrder(after.path, before.path) < 0; after = files[++index]) {
      difference.added.push(after.path);
    }
    if (after?.path !== before.path) return void difference.removed.push(before.path);
    if (lineOf(after) !== line) difference.modified.push({ before, after });
    index++;
  };

  for (const piece of pieces) {
    for (const line of linesOf(piece)) {
      if (isLineOf(line, files[index])) index++;
      else compare(line);
    }
  }
  for (const { path } of files.slice(index)) difference.added.push(path);
  return difference;
}

function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

function lineOf({ type, hash, path }: ManifestLine): string {
  return `${type} ${hash} ${quoted(path)}`;
}

function quoted(path: RootPath): string {
  return NEEDS_QUOTES.test(path) ? JSON.stringify(path) : path;
}

/** Compares without parsing, for speed. It is false for a quoted path, which the caller then parses. */
function isLineOf(line: string, file: ManifestLine | undefined): boolean {
  if (!file) return false;
  const { type, hash, path } = file;
  const isSameFile = line.slice(PATH_AT) === path && !path.startsWith('"');
  return isSameFile && line.charAt(0) === type && line.slice(HASH_AT, PATH_AT - 1) === hash;
}

function parseLine(line: string): ManifestLine {
  const path = line.slice(PATH_AT);
  return { type: line.charAt(0), hash: line.slice(HASH_AT, PATH_AT - 1), path: unquoted(path) };
}

function unquoted(path: RootPath): string {
  try {
    return path.startsWith('"') ? String(JSON.parse(path)) : path;
  } catch {
    return path;
  }
}
