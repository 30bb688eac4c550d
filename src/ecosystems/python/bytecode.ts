import { basename, dirname, join, parse } from "node:path";
import type { InputFile } from "../../inputs/input-file.ts";
import { readIfPresent } from "../../support/files.ts";
import { remembered } from "../../support/memo.ts";
import { namesAt, statAt } from "../../support/optional-files.ts";
import type { DiskPath } from "../../support/paths.ts";

// Python and pytest take bytecode for current if its header has the source's size, and its mtime
// in whole seconds. So they miss a second save within one second, and a copy with the same date.

/** PEP 552: a magic number, flags, and then the source's mtime and size, or its hash. */
const HEADER = { bytes: 16, flagsAt: 4, mtimeAt: 8 };
const FLAGS = { byMtime: 0, byCheckedHash: 3 };
/** Bytecode is written a while after its source was read, and an edit may fall in between. */
const LONGEST_COMPILE_MS = 2000;

/** Where Python keeps the bytecode of the sources in a folder. */
export type BytecodeFolder = (sourceFolder: DiskPath) => DiskPath;

export const besideSources: BytecodeFolder = (folder) => join(folder, "__pycache__");

/** Under PYTHONPYCACHEPREFIX, in a tree that repeats each source's absolute path. */
export function belowPrefix(prefix: DiskPath): BytecodeFolder {
  return (folder) => join(prefix, folder.slice(parse(folder).root.length));
}

/** The bytecode that Python would run, although it may be of an earlier text of its source. */
export function doubtfulBytecode(sources: InputFile[], folderFor: BytecodeFolder): DiskPath[] {
  const listings = new Map<DiskPath, Map<string, DiskPath[]>>();
  return sources.flatMap((file) => {
    const { location } = file.source;
    const folder = folderFor(dirname(location));
    const byModule = remembered(listings, folder, () => bytecodeByModule(folder));
    const compiled = byModule.get(moduleOf(basename(location))) ?? [];
    return compiled.filter((bytecode) => isDoubtful(bytecode, file));
  });
}

/** A module has a file for each interpreter, level of optimisation and version of pytest. */
function bytecodeByModule(folder: DiskPath): Map<string, DiskPath[]> {
  const byModule = new Map<string, DiskPath[]>();
  for (const name of namesAt(folder)) {
    if (!name.endsWith(".pyc")) continue;
    remembered(byModule, moduleOf(name), () => []).push(join(folder, name));
  }
  return byModule;
}

function moduleOf(fileName: string): string {
  return fileName.slice(0, fileName.indexOf("."));
}

function isDoubtful(bytecode: DiskPath, file: InputFile): boolean {
  // If the source is a link, Python goes by what it leads to.
  const [compiled, source] = [statAt(bytecode), statAt(file.source.location)];
  if (!compiled || !source) return false;
  const changedAt = Math.max(file.ctimeMs, source.ctimeMs);
  const isNewer = compiled.mtimeMs > changedAt + LONGEST_COMPILE_MS;
  return !isNewer && !willPythonNotice(bytecode, source.mtimeMs);
}

function willPythonNotice(bytecode: DiskPath, sourceMtimeMs: number): boolean {
  const header = headerOf(bytecode);
  if (!header) return true;
  const flags = header.readUInt32LE(HEADER.flagsAt);
  if (flags !== FLAGS.byMtime) return flags === FLAGS.byCheckedHash;
  // Cut to 32 bits, as in the header. The two may be rounded differently.
  const seconds = Math.floor(sourceMtimeMs / 1000) >>> 0;
  return Math.abs(header.readUInt32LE(HEADER.mtimeAt) - seconds) > 1;
}

/** Nothing for a file that Python cannot use either. */
function headerOf(bytecode: DiskPath): Buffer | undefined {
  try {
    const bytes = readIfPresent(bytecode, { followLink: true });
    return bytes && bytes.length >= HEADER.bytes ? bytes : undefined;
  } catch {
    return undefined;
  }
}
