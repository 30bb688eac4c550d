import { type Dirent, lstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "./files.ts";
import { type DiskPath, foldersUpFrom } from "./paths.ts";
import { systemPath } from "./raw-names.ts";
import { decodeText } from "./text.ts";

// Other programs' files. One that cannot be read counts as absent, which shows as a change.

const LARGEST_TEXT = 128 * 2 ** 20;

export function textAt(location: DiskPath, mostBytes = LARGEST_TEXT): string | undefined {
  try {
    const bytes = readIfPresent(location, { mostBytes, followLink: true });
    return bytes && decodeText(bytes);
  } catch {
    return undefined;
  }
}

export function jsonAt(location: DiskPath): Record<string, unknown> {
  try {
    return fieldsOf(JSON.parse(textAt(location) ?? "{}"));
  } catch {
    return {};
  }
}

/** Lockfiles have thousands of entries, of which zod would check far more than we read. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function statAt(location: DiskPath): Stats | undefined {
  try {
    return statSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Of a link itself, and not of what it leads to. */
export function lstatAt(location: DiskPath): Stats | undefined {
  try {
    return lstatSync(systemPath(location), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(location: DiskPath): boolean {
  return statAt(location)?.isDirectory() ?? false;
}

export function entriesAt(folder: DiskPath): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function namesAt(folder: DiskPath): string[] {
  return entriesAt(folder).map(({ name }) => name);
}

/** The files with these names in `start` and above it, nearest first. */
export function* filesUpFrom(start: DiskPath, names: readonly string[]): Generator<DiskPath> {
  for (const folder of foldersUpFrom(start)) {
    for (const name of names) if (statAt(join(folder, name))) yield join(folder, name);
  }
}
