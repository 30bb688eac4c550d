import { relative, sep } from "node:path";
import { whichAreIgnored } from "../git/listing.ts";
import { workTreeAround } from "../git/work-tree.ts";
import type { FolderEntry } from "./folder-entries.ts";
import { GitIgnores } from "./git-ignores.ts";

/** Says what git ignores. Folders are relative to where it starts, and spelled as on disk. */
export interface Ignores {
  ignoredAmong(folder: string, entries: readonly FolderEntry[]): Promise<ReadonlySet<string>>;
  ignoresContents(folder: string): Promise<boolean>;
  /** Git's executable files, where the file system cannot be trusted with that bit. */
  readonly executables?: ReadonlySet<string> | undefined;
}

/** Asking about a name that no rule mentions tells whether a folder's contents are all ignored. */
export const UNHEARD_OF_NAME = "q7-any-new-file-7q";
/** Some projects ignore whatever has no extension, so to be sure it takes both. */
export const UNHEARD_OF_NAMES = [UNHEARD_OF_NAME, `${UNHEARD_OF_NAME}.7q`];

/** Git answers where it can. Elsewhere the `.gitignore` files are read. */
export async function ignoresFor(location: string): Promise<Ignores> {
  const workTree = workTreeAround(location);
  const fromGit = workTree && (await GitIgnores.ask(location, workTree));
  if (fromGit) {
    const mayBeIgnored = workTree.top !== location && fromGit.ignoresRegistry;
    const ignored = mayBeIgnored ? await whichAreIgnored(location, UNHEARD_OF_NAMES) : new Set();
    if (ignored.size < UNHEARD_OF_NAMES.length) return fromGit;
  }

  const { IgnoreFiles } = await import("./ignore-files.ts");
  if (workTree && !fromGit) {
    const start = relative(workTree.top, location).split(sep).join("/");
    const fromTop = new IgnoreFiles(workTree.top, start);
    if (!(await fromTop.ignoresContents(""))) return fromTop;
  }
  return new IgnoreFiles(location, "");
}
