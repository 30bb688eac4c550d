import type { HostName } from "../hosts.ts";

/** What `hook install` and `hook uninstall` answer. It is their JSON, too. */
export interface Installation {
  version: 1;
  /** False if somebody else's git hook is in the way. */
  ok: boolean;
  root: string;
  host: HostName | "git";
  /** Absolute: git's hooks may lie outside the project. */
  path: string;
  action: "installed" | "removed" | "unchanged" | "occupied";
  dryRun: boolean;
  /** The commands that are installed, or for `occupied` the line to add or remove by hand. */
  commands: string[];
  /** What the file holds afterwards. Null if there is none, or it is not ours to write. */
  text: string | null;
}

export interface InstallRequest {
  isRemoval: boolean;
  isDryRun: boolean;
  /** The flags that the installed commands get. */
  flags: string[];
}
