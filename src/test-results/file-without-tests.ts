import { existsSync } from "node:fs";
import { resolve, win32 } from "node:path";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /[._-](?:test|spec)\.\w+$|(?:^|[\\/])tests?[\\/]/;

/**
 * node:test reports a file in which no test ran as one passing test, named after the file: its
 * absolute path in Node 20, and later a path from Node's working folder. That folder need not be
 * the check's, so a name that looks like a path counts even if it is not found on disk.
 */
export function isFilePlaceholder(name: string, cwd: string): boolean {
  if (!SCRIPT.test(name)) return false;
  const couldBeSentence = /\s/.test(name) && !win32.isAbsolute(name) && !TEST_FILE.test(name);
  return !couldBeSentence || existsSync(resolve(cwd, name));
}
