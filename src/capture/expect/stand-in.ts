import { existsSync } from "node:fs";
import { resolve, win32 } from "node:path";

/**
 * Whether a top-level pass of node:test stands in for a file in which no test ran. Only its name
 * shows that: the file's absolute path in Node 20, and later a path from Node's working folder,
 * which need not be the check's. So the disk is asked only about a name that could be a sentence.
 */
export function standsInForFile(name: string, cwd: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  const isBarePath = !/\s/.test(name);
  const isAbsolute = win32.isAbsolute(name);
  return isBarePath || isAbsolute || existsSync(resolve(cwd, name));
}
