import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { encodeName } from "../support/raw-names.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import type { GitEntry } from "./content.ts";
import { type GitOptions, git } from "./git.ts";
import { addToIndex, PRIVATE_INDEX } from "./private-index.ts";
import type { Repository } from "./revisions.ts";

/** Files written on request as git would check them out, with its line endings and filters. */
export interface Checkout {
  /** Stands for the top of the repository. */
  folder: string;
  write(paths: readonly string[]): Promise<void>;
}

export function withCheckout<T>(
  { gitDir }: Repository,
  entries: readonly GitEntry[],
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  return withTemporaryFolder(async (temporary) => {
    const folder = join(temporary, "files");
    mkdirSync(folder);
    // In a work tree of its own, git takes `.gitattributes` from the entries and not from disk.
    const env = {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: folder,
      GIT_INDEX_FILE: join(temporary, "index"),
    };
    const options: GitOptions = { cwd: folder, env };
    await addToIndex(entries, options);

    const written = new Set<string>();
    let queue = Promise.resolve();
    const writeNew = async (paths: readonly string[]): Promise<void> => {
      const fresh = paths.filter((path) => !written.has(path));
      if (fresh.length === 0) return;
      for (const path of fresh) written.add(path);
      const input = encodeName(`${fresh.join("\0")}\0`);
      await git([...PRIVATE_INDEX, "checkout-index", "-z", "--stdin"], { ...options, input });
    };
    const write = (paths: readonly string[]): Promise<void> => {
      queue = queue.then(() => writeNew(paths));
      return queue;
    };

    try {
      return await work({ folder, write });
    } finally {
      // After one task fails, others may still ask for files, and would recreate the deleted folder.
      const pending = queue.catch(() => {});
      queue = Promise.reject(new Error("The checkout is closed."));
      queue.catch(() => {});
      await pending;
    }
  });
}
