import { existsSync } from "node:fs";
import { resolve, win32 } from "node:path";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /[._-](?:test|spec)\.\w+$|(?:^|[\\/])tests?[\\/]/;

/**
 * Whether a top-level pass of node:test stands in for a file in which no test ran. Only its name
 * shows that: the file's absolute path in Node 20, and later a path from Node's working folder,
 * which need not be the check's. So a name can be a stand-in without being found on disk.
 */
export function standsInForFile(name: string, cwd: string): boolean {
  if (!SCRIPT.test(name)) return false;
  const couldBeSentence = /\s/.test(name) && !win32.isAbsolute(name) && !TEST_FILE.test(name);
  return !couldBeSentence || existsSync(resolve(cwd, name));
}
