import type { FolderEntry } from "./folder-entries.ts";

/** Says what git ignores. Folders are relative to where it starts, and spelled as on disk. */
export interface Ignores {
  ignoredAmong(folder: string, entries: readonly FolderEntry[]): Promise<ReadonlySet<string>>;
  ignoresContents(folder: string): Promise<boolean>;
  /** Git's executable files, where the file system cannot be trusted with that bit. */
  readonly executables?: ReadonlySet<string> | undefined;
}

/** Asking about a name that no rule mentions tells whether a folder's contents are all ignored. */
export const UNHEARD_OF_NAME = "q7-any-new-file-7q";
/** One with an extension too, since some projects ignore every name that has none. */
export const UNHEARD_OF_NAMES = [UNHEARD_OF_NAME, `${UNHEARD_OF_NAME}.7q`];
