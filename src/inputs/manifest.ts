import { createHash } from "node:crypto";
import { byteOrder } from "../support/raw-names.ts";

// A line a file, in byte order: its type letter, its SHA-256 and its path, with spaces between.
const HASH_AT = 2;
const PATH_AT = HASH_AT + 64 + 1;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they would break the lines
const NEEDS_QUOTES = /^"|[\x00-\x1f\ud800-\udfff]/;
const PIECE_LENGTH = 32_000;

export interface ManifestLine {
  type: string;
  hash: string;
  path: string;
}

export interface ManifestDifference {
  added: string[];
  removed: string[];
  modified: { before: ManifestLine; after: ManifestLine }[];
}

export function manifestHash(files: readonly ManifestLine[]): string {
  const hash = createHash("sha256");
  for (const piece of pieces(files)) hash.update(piece);
  return hash.digest("hex");
}

export function manifestBytes(files: readonly ManifestLine[]): Buffer {
  const size = files.reduce(
    (sum, { path }) => sum + PATH_AT + Buffer.byteLength(written(path)) + 1,
    0,
  );
  const bytes = Buffer.alloc(size);
  let filled = 0;
  for (const piece of pieces(files)) filled += bytes.write(piece, filled);
  return bytes;
}

export function parseManifest(text: string): ManifestLine[] {
  return text.split("\n").slice(0, -1).map(parseLine);
}

/** Only the lines that differ are parsed. */
export function compareWithManifest(
  text: string,
  files: readonly ManifestLine[],
): ManifestDifference {
  const difference: ManifestDifference = { added: [], removed: [], modified: [] };
  let start = 0;
  let index = 0;
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
    const line = text.slice(start, end);
    const after = files[index];
    let order = 0;
    if (!after || !describes(line, after)) {
      const before = parseLine(line);
      order = after ? byteOrder(before.path, after.path) : -1;
      const isModified = after && order === 0 && lineOf(after) !== line;
      if (isModified) difference.modified.push({ before, after });
      if (order < 0) difference.removed.push(before.path);
      if (after && order > 0) difference.added.push(after.path);
    }
    if (order <= 0) start = end + 1;
    if (order >= 0) index++;
  }
  for (const { path } of files.slice(index)) difference.added.push(path);
  return difference;
}

/** As one string, a large manifest would take many times its size in memory. */
function* pieces(files: readonly ManifestLine[]): Generator<string> {
  let piece = "";
  for (const file of files) {
    piece += `${lineOf(file)}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

function lineOf({ type, hash, path }: ManifestLine): string {
  return `${type} ${hash} ${written(path)}`;
}

function written(path: string): string {
  return NEEDS_QUOTES.test(path) ? JSON.stringify(path) : path;
}

/** A quick yes for the usual line. It says no to a quoted path, which is then parsed. */
function describes(line: string, { type, hash, path }: ManifestLine): boolean {
  const isSameFile = line.slice(PATH_AT) === path && !path.startsWith('"');
  return isSameFile && line.charAt(0) === type && line.slice(HASH_AT, PATH_AT - 1) === hash;
}

function parseLine(line: string): ManifestLine {
  const path = line.slice(PATH_AT);
  return { type: line.charAt(0), hash: line.slice(HASH_AT, PATH_AT - 1), path: unquoted(path) };
}

function unquoted(path: string): string {
  try {
    return path.startsWith('"') ? String(JSON.parse(path)) : path;
  } catch {
    return path;
  }
}
