import { readlinkSync, statSync } from "node:fs";

/**
 * The program behind an alias from the Microsoft Store, such as its `python.exe`. An alias can be
 * started and read as a link, but not opened: `stat` gives EACCES, or UNKNOWN in older versions.
 */
export function aliasTarget(location: string): string | undefined {
  if (process.platform !== "win32" || !/\.exe$/i.test(location)) return undefined;
  try {
    statSync(location, { throwIfNoEntry: false });
    return undefined;
  } catch {
    try {
      return readlinkSync(location);
    } catch {
      return undefined;
    }
  }
}
