import { open } from "node:fs/promises";
import { systemCode } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { isWindows } from "./system.ts";

/** How network and shared-folder file systems say that they cannot do this. */
const UNSUPPORTED = new Set<string | undefined>(["EINVAL", "ENOTSUP", "ENOSYS", "EBADF", "EACCES"]);

/** Syncing a new file saves its bytes; its name is saved by syncing the folder. */
export async function flushFolder(location: DiskPath): Promise<void> {
  if (isWindows) return;
  try {
    const folder = await open(location, "r");
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    if (!UNSUPPORTED.has(systemCode(error))) throw error;
  }
}
