import type { HostName } from "../hosts.ts";

/** What `hook install` and `hook uninstall` answer. It is their JSON, too. */
export interface Installation {
  version: 1;
  /** False if the user has to act: somebody else's git hook is in the way, or its folder is shared. */
  ok: boolean;
  root: string;
  host: HostName | "git";
  /** Absolute: git's hooks may lie outside the project. */
  path: string;
  /** Whether the file serves all of the user's repositories, through a global `core.hooksPath`. */
  shared: boolean;
  /** `declined` if the file is `shared`, and `--global` was not given. */
  action: "installed" | "removed" | "unchanged" | "occupied" | "declined";
  /** For `occupied`: what the user is to do with `commands`. */
  edit?: ManualEdit;
  dryRun: boolean;
  /** The commands that are installed, or for `occupied` the line to add or remove by hand. */
  commands: string[];
  /** What the file holds afterwards. Null if there is none, or it is not ours to write. */
  text: string | null;
}

/** `replace` is for a line of ours that is outdated or too low, and `wrap` for a hook in another language. */
export type ManualEdit = "add" | "replace" | "wrap" | "remove";

export interface InstallRequest {
  /** Whether a hook may be written into a folder that serves all repositories. */
  isGlobal: boolean;
  /** Whether an agent's hooks must work on Windows too. */
  isPortable: boolean;
  isRemoval: boolean;
  isDryRun: boolean;
  /** The flags that the installed commands get. */
  flags: string[];
}
