import { lstatSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn } from "../support/files.ts";
import type { Layout } from "./layout.ts";
import type { Owner } from "./owner.ts";

// A killed writer leaves temporary files behind. They decide nothing, so failing to remove them is no error.

/** A temporary file lives for milliseconds; one this old has no writer any more. */
const ABANDONED_AFTER_MS = 60 * 60_000;
const LONGEST_STATE_WRITE_MS = 60_000;
/** File systems round times down, by as much as two seconds. */
const ROUNDING_MS = 2000;

/** Removes old temporary files of locks, of the stat cache and of a task's records. */
export function removeOldTemporaryFiles(layout: Layout, task: string): void {
  const isOld = (mtimeMs: number): boolean => Date.now() - mtimeMs > ABANDONED_AFTER_MS;
  sweep(layout.taskLocks, (name) => name.startsWith(".claim-"), isOld);
  sweep(layout.local, (name) => /^(\.claim-|stat-cache\.\d+$)|\.\d+\.log$/.test(name), isOld);
  sweep(layout.runs(task), (name) => /\.(json|manifest|log)\.\d+$/.test(name), isOld);
}

/**
 * Removes the temporary file of a writer that died holding the state's lock. `state.json.20261225` could be
 * somebody's backup, so only a file from the moment of that write goes.
 */
export function removeTemporaryState({ state }: Layout, deadWriter: Owner): void {
  const prefix = `${basename(state)}.`;
  const lockedAt = Date.parse(deadWriter.since);
  sweep(
    dirname(state),
    (name) => name.startsWith(prefix) && /^\d{5,10}$/.test(name.slice(prefix.length)),
    (mtimeMs) => mtimeMs >= lockedAt - ROUNDING_MS && mtimeMs <= lockedAt + LONGEST_STATE_WRITE_MS,
  );
}

function sweep(
  folder: string,
  hasName: (name: string) => boolean,
  hasTime: (mtimeMs: number) => boolean,
): void {
  try {
    for (const name of namesIn(folder).filter(hasName)) {
      const location = join(folder, name);
      if (hasTime(lstatSync(location).mtimeMs)) rmSync(location, { recursive: true, force: true });
    }
  } catch {
    // Another runner is sweeping too, or the next one will.
  }
}
