import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CheckpointError, causeOf } from "./errors.ts";

/** The folder is private to this user, and gone when `work` ends. */
export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeFolder(tmpdir());
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function makeFolder(within: string): string {
  try {
    return realpathSync(mkdtempSync(join(within, "checkpoint-")));
  } catch (error) {
    const message = `Cannot make a temporary folder in ${within}: ${causeOf(error)}. Set TMPDIR to a writable folder.`;
    throw new CheckpointError("write-failed", message, { cause: error });
  }
}
