import { byteOrder } from "../support/raw-names.ts";
import type { InputFile } from "./hasher.ts";

// A line a file, in byte order: its type letter, its SHA-256 and its path, with spaces between.
const HASH_AT = 2;
const PATH_AT = HASH_AT + 64 + 1;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they would break the lines
const NEEDS_QUOTES = /^"|[\x00-\x1f\ud800-\udfff]/;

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

export function manifestOf(files: readonly InputFile[]): string {
  let text = "";
  for (const { type, hash, path } of files) {
    text += `${type} ${hash} ${NEEDS_QUOTES.test(path) ? JSON.stringify(path) : path}\n`;
  }
  return text;
}

export function parseManifest(text: string): ManifestLine[] {
  return linesOf(text).map(parseLine);
}

export function compareManifests(before: string, after: string): ManifestDifference {
  const difference: ManifestDifference = { added: [], removed: [], modified: [] };
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  let oldAt = 0;
  let newAt = 0;
  for (;;) {
    const [oldLine, newLine] = [oldLines[oldAt], newLines[newAt]];
    if (oldLine === undefined || newLine === undefined) break;
    if (oldLine === newLine) {
      oldAt++;
      newAt++;
      continue;
    }
    const pair = { before: parseLine(oldLine), after: parseLine(newLine) };
    const order = byteOrder(pair.before.path, pair.after.path);
    if (order === 0) difference.modified.push(pair);
    if (order < 0) difference.removed.push(pair.before.path);
    if (order > 0) difference.added.push(pair.after.path);
    if (order <= 0) oldAt++;
    if (order >= 0) newAt++;
  }
  for (const line of oldLines.slice(oldAt)) difference.removed.push(parseLine(line).path);
  for (const line of newLines.slice(newAt)) difference.added.push(parseLine(line).path);
  return difference;
}

function linesOf(text: string): string[] {
  const lines = text.split("\n");
  lines.pop();
  return lines;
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
