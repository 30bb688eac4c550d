import { type Dirent, readdirSync } from "node:fs";
import { isAbsent } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { decodeName, systemPath } from "../support/raw-names.ts";
import type { NodeKind } from "./tree.ts";

export interface FolderEntry {
  /** As it is spelled on disk. */
  name: string;
  kind: NodeKind;
}

/** A folder that has gone is empty. */
export function readEntries(location: DiskPath): FolderEntry[] {
  const path = systemPath(location);
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes("\uFFFD"))) {
      return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
    }
    const raw = readdirSync(path, { withFileTypes: true, encoding: "buffer" });
    return raw.map((entry) => ({ name: decodeName(entry.name), kind: kindOf(entry) }));
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

function kindOf(entry: Dirent<string | Buffer>): NodeKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}
