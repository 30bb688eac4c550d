import { userInfo } from "node:os";
import type { DiskPath } from "../support/paths.ts";
import { isWindows } from "./system.ts";

export function homeFolder(env: NodeJS.ProcessEnv): DiskPath {
  try {
    return (isWindows ? env.USERPROFILE : env.HOME) || userInfo().homedir;
  } catch {
    // A container may run as a user that /etc/passwd does not list.
    return "/";
  }
}
