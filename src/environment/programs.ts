import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/environment.ts";
import type { Wanted } from "../ecosystems/environment-types.ts";
import { READ_WITHOUT_WAITING } from "../support/files.ts";
import { type DiskPath, realLocation } from "../support/paths.ts";

/**
 * A larger program counts by its size and this much of each end, which is where linkers put the
 * build id. Hashing all 100 MB of node would double the time of `verify`.
 */
const END_BYTES = 128 * 1024;
const ABSOLUTE_PATH = /(?<=["'=:! ])(\/|[A-Z]:\\)[^\s"':;]*/g;
const VERSION_IN_PATH = /[\\/-]v?(\d+\.\d+(?:\.\d+)?)[\\/]/;

export interface ProgramFile {
  digest: string;
  version: string | undefined;
  /** What its `#!` line starts. */
  interpreter: Wanted | undefined;
}

/** The same program has the same digest wherever it lies, so another PATH order changes nothing. */
export function readProgram(location: DiskPath): ProgramFile | undefined {
  const real = realLocation(location);
  const sample = sampleOf(real);
  if (!sample) return undefined;
  const known = ECOSYSTEMS.map((ecosystem) => ecosystem.versionOf?.(real)).find(Boolean);
  const head = sample.bytes.toString("utf8", 0, 1024);
  const hash = createHash("sha256").update(`${known?.release}\0`);
  if (ECOSYSTEMS.some((ecosystem) => ecosystem.hasInstalled?.(location)) && isScript(head)) {
    // pip and pnpm write the project's absolute path into the launchers that they generate.
    hash.update(sample.bytes.toString().replace(ABSOLUTE_PATH, ""));
  } else {
    hash.update(`${sample.size}\0`).update(sample.bytes);
  }
  const interpreter = interpreterIn(head);
  // In versions/3.12.1/bin/pytest, the number is the interpreter's.
  const isInterpreted = interpreter !== undefined && !interpreter.command.endsWith("sh");
  const version = known?.version ?? (isInterpreted ? undefined : VERSION_IN_PATH.exec(real)?.[1]);
  return { digest: hash.digest("hex"), version, interpreter };
}

/** "python" for `/usr/bin/python3.12`, and "npm" for `npm.cmd`. */
export function programName(command: string): string {
  const name = basename(command).replace(/\.(exe|cmd|bat)$/i, "");
  return name.replace(/^(python|pypy)[\d.]+t?$/, "$1");
}

function isScript(head: string): boolean {
  return head.startsWith("#!") || head.startsWith("@");
}

function interpreterIn(head: string): Wanted | undefined {
  if (!head.startsWith("#!")) return undefined;
  // Where the interpreter's path is long or has a space, pip and uv start it from the second line.
  const execLine = /^#!\/bin\/sh\n'''exec' (?:["']([^"']+)["']|(\S+))/.exec(head);
  const [first = "", ...rest] = (head.slice(2).split("\n")[0] ?? "").trim().split(/\s+/);
  const afterEnv = basename(first) === "env" ? rest.find((word) => !/^-|=/.test(word)) : undefined;
  const command = execLine?.[1] ?? execLine?.[2] ?? afterEnv ?? first;
  return command ? { command } : undefined;
}

function sampleOf(location: DiskPath): { size: number; bytes: Buffer } | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(location, READ_WITHOUT_WAITING);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    const bytes = Buffer.alloc(Math.min(stats.size, 2 * END_BYTES));
    const tail = Math.max(0, bytes.length - END_BYTES);
    readSync(descriptor, bytes, 0, bytes.length - tail, 0);
    readSync(descriptor, bytes, bytes.length - tail, tail, stats.size - tail);
    return { size: stats.size, bytes };
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
