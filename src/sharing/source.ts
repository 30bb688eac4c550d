import { lstatSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../support/errors.ts";
import { namesIn, readIfPresent } from "../support/files.ts";

/** By file name: the bytes, or why they cannot be read. */
export type FileContents = Map<string, Buffer | { cause: string }>;

/** A flat set of files, in a folder or on the ref: the runs of one task, or the notes. */
export interface ReadableFolder {
  /** By file name. Null for what is not a regular file. */
  sizes: Map<string, number | null>;
  /** Only for names that have a size. */
  read(names: string[]): Promise<FileContents>;
}

/** A project's evidence somewhere else. Nothing in it is trusted yet. */
export interface Source {
  label: string;
  /** By the name of the task's folder. */
  runs: Map<string, ReadableFolder>;
  notes: ReadableFolder;
  mostRunBytes: number;
}

/** A problem, with the label of the source in which it was found. */
export type Sourced<Problem> = Problem & { source: string };

/** Of several folders, the first that has a file gives it. */
export function folderOnDisk(...folders: string[]): ReadableFolder {
  const sizes: ReadableFolder["sizes"] = new Map();
  const locations = new Map<string, string>();
  for (const folder of folders.toReversed()) {
    for (const name of namesIn(folder)) {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (!stats) continue;
      sizes.set(name, stats.isFile() ? stats.size : null);
      locations.set(name, join(folder, name));
    }
  }
  const readOne = (name: string): Buffer | { cause: string } => {
    try {
      const mostBytes = sizes.get(name) ?? 0;
      return readIfPresent(locations.get(name) ?? "", { mostBytes }) ?? { cause: "it is missing" };
    } catch (error) {
      return { cause: causeOf(error) };
    }
  };
  return { sizes, read: async (names) => new Map(names.map((name) => [name, readOne(name)])) };
}
