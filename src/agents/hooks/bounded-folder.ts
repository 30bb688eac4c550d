import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareFolders } from "../../store/evidence-folder.ts";
import type { Layout } from "../../store/layout.ts";
import { digestOf } from "../../support/digest.ts";
import { namesIn } from "../../support/files.ts";

const MOST_FILES = 200;
const MOST_BYTES = 64 * 2 ** 20;
const FILE_NAME = /^[0-9a-f]{32}\.json(\.\d+)?$/;

/** A conversation's id is outside text, so only a digest names a file. */
export function fileNameOf(...key: string[]): string {
  return `${digestOf(key).slice(0, 32)}.json`;
}

/** Removes the oldest files to make room. `layout` is for a folder in a project. False if it fails. */
export function writeBounded(folder: string, name: string, text: string, layout?: Layout): boolean {
  const file = join(folder, name);
  try {
    if (layout) prepareFolders(layout, folder);
    else mkdirSync(folder, { recursive: true, mode: 0o700 });
    removeOldest(folder);
    writeFileSync(`${file}.${process.pid}`, text, { flag: "wx", mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
    return true;
  } catch {
    return false;
  }
}

export function newestFirst(folder: string): { location: string; size: number }[] {
  const names = namesIn(folder).filter((name) => FILE_NAME.test(name));
  const files = names.flatMap((name) => {
    const location = join(folder, name);
    const stats = lstatSync(location, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ location, size: stats.size, time: stats.mtimeMs }] : [];
  });
  return files.sort((a, b) => b.time - a.time);
}

function removeOldest(folder: string): void {
  let bytes = 0;
  for (const [index, { location, size }] of newestFirst(folder).entries()) {
    bytes += size;
    const isTooMuch = index + 1 >= MOST_FILES || (index > 0 && bytes > MOST_BYTES);
    if (isTooMuch) rmSync(location, { force: true });
  }
}
