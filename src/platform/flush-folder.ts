import { closeSync, fsyncSync, openSync } from "node:fs";
import { systemCode } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { isWindows } from "./system.ts";

/** How network and shared-folder file systems say that they cannot do this. */
const UNSUPPORTED = new Set<string | undefined>(["EINVAL", "ENOTSUP", "ENOSYS", "EBADF", "EACCES"]);

/** Syncing a new file saves its bytes; its name is saved by syncing the folder. */
export function flushFolder(location: DiskPath): void {
  if (isWindows) return;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(location, "r");
    fsyncSync(descriptor);
  } catch (error) {
    if (!UNSUPPORTED.has(systemCode(error))) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
