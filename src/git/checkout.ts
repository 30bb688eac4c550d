import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { encodeName } from "../support/raw-names.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import type { GitEntry } from "./content.ts";
import { askGit, type GitOptions, git } from "./git.ts";
import { fieldsOf } from "./listing.ts";
import { addToIndex, PRIVATE_INDEX } from "./private-index.ts";
import type { Repository } from "./revisions.ts";

/** Files written on request as git would check them out, with its line endings and filters. */
export interface Checkout {
  /** Stands for the top of the repository. */
  folder: string;
  write(paths: readonly string[]): Promise<void>;
}

export interface CheckoutOptions {
  /** A private folder to write in, which the caller removes. By default a temporary one. */
  within?: string | undefined;
  /** A filter such as Git LFS's may download for minutes. */
  signal?: AbortSignal | undefined;
}

export function withCheckout<T>(
  { top, gitDir }: Repository,
  entries: readonly GitEntry[],
  work: (checkout: Checkout) => Promise<T>,
  { within, signal }: CheckoutOptions,
): Promise<T> {
  const checkOutIn = async (temporary: string): Promise<T> => {
    const folder = join(temporary, "files");
    mkdirSync(folder);
    // In a work tree of its own, git takes `.gitattributes` from the entries and not from disk.
    const env = {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: folder,
      GIT_INDEX_FILE: join(temporary, "index"),
      CHECKPOINT_WORK_TREE: top,
    };
    const options: GitOptions = { cwd: folder, env, signal };
    const [filters] = await Promise.all([filtersRunFromTop(top), addToIndex(entries, options)]);

    const written = new Set<string>();
    let queue = Promise.resolve();
    const writeNew = async (paths: readonly string[]): Promise<void> => {
      const fresh = paths.filter((path) => !written.has(path));
      if (fresh.length === 0) return;
      for (const path of fresh) written.add(path);
      const input = encodeName(`${fresh.join("\0")}\0`);
      await git([...PRIVATE_INDEX, ...filters, "checkout-index", "-z", "--stdin"], {
        ...options,
        input,
      });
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
  };
  return within === undefined ? withTemporaryFolder(checkOutIn) : checkOutIn(within);
}

/** Git starts a filter at the top of the work tree, and `./tools/smudge.sh` is not in ours. */
async function filtersRunFromTop(top: string): Promise<string[]> {
  const args = ["config", "-z", "--get-regexp", String.raw`^filter\..*\.(smudge|process)$`];
  const output = await askGit(args, { cwd: top });
  const moveToTop = 'cd "$CHECKPOINT_WORK_TREE" || exit; GIT_WORK_TREE=$PWD; unset GIT_INDEX_FILE';
  return (output ? fieldsOf(output) : []).flatMap((setting) => {
    const [, key, command] = /^([^\n]+)\n(.*)$/s.exec(setting) ?? [];
    // An empty command turns off one that an earlier file has set.
    return key ? ["-c", `${key}=${command && `${moveToTop}; ${command}`}`] : [];
  });
}
