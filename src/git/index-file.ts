import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CheckpointError, causeOf, isAbsent } from "../support/errors.ts";
import { textAt } from "../support/optional-files.ts";
import { decodeName } from "../support/raw-names.ts";
import type { WorkTree } from "./work-tree.ts";

// For where git is not installed, as in a container that has the checkout mounted.
// The format is described in `git help gitformat-index`.

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;

interface Index {
  paths: string[];
  /** With `core.splitIndex`, the id of the file that holds the other entries. */
  sharedId: string | undefined;
}

/** The tracked paths, relative to the top. A split index also gives those untracked since its split. */
export function readTrackedPaths({ gitDir, commonDir }: WorkTree): string[] {
  const config = textAt(join(commonDir, "config")) ?? "";
  const idBytes = /^[ \t]*objectformat[ \t]*=[ \t]*sha256/im.test(config) ? 32 : 20;
  const location = join(gitDir, "index");
  try {
    const { paths, sharedId } = parseIndex(readFileSync(location), idBytes);
    if (sharedId === undefined) return paths;
    const shared = readFileSync(join(gitDir, `sharedindex.${sharedId}`));
    return [...paths, ...parseIndex(shared, idBytes).paths];
  } catch (error) {
    // Nothing has been added yet, or the worktree was copied away from its repository.
    if (isAbsent(error) && (error as NodeJS.ErrnoException).path === location) return [];
    const cause =
      error instanceof RangeError ? "it is damaged or of a later format" : causeOf(error);
    const message = `Git is not on PATH and ${location} cannot be read (${cause}), so the inputs are unknown. Install git.`;
    throw new CheckpointError("git-failed", message);
  }
}

/** Throws a RangeError at whatever is no index, as a read past the end does. */
function parseIndex(bytes: Buffer, idBytes: number): Index {
  const version = bytes.readUInt32BE(4);
  if (bytes.toString("latin1", 0, 4) !== "DIRC" || version < 2 || version > 4)
    throw new RangeError();
  const paths: string[] = [];
  let path: Buffer = Buffer.alloc(0);
  let at = HEADER_BYTES;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flagsAt = at + STAT_BYTES + idBytes;
    const nameAt = flagsAt + (bytes.readUInt16BE(flagsAt) & HAS_MORE_FLAGS ? 4 : 2);
    // Version 4 says how much of the previous path to drop, and then what to add.
    const { value: dropped, end: start } =
      version === 4 ? readNumber(bytes, nameAt) : { value: path.length, end: nameAt };
    const end = bytes.indexOf(0, start);
    if (end < 0 || dropped > path.length) throw new RangeError();
    path = Buffer.concat([path.subarray(0, path.length - dropped), bytes.subarray(start, end)]);
    paths.push(decodeName(path));
    at = version === 4 ? end + 1 : at + 8 * Math.ceil((end + 1 - at) / 8);
  }
  return { paths, sharedId: sharedIdIn(bytes.subarray(at, -idBytes), idBytes) };
}

function sharedIdIn(extensions: Buffer, idBytes: number): string | undefined {
  for (let at = 0; at < extensions.length; at += 8 + extensions.readUInt32BE(at + 4)) {
    if (extensions.toString("latin1", at, at + 4) !== "link") continue;
    const id = extensions.toString("hex", at + 8, at + 8 + idBytes);
    return /^0+$/.test(id) ? undefined : id;
  }
  return undefined;
}

/** Seven bits a byte. The top bit says that another follows, which also adds one. */
function readNumber(bytes: Buffer, start: number): { value: number; end: number } {
  let value = -1;
  for (let at = start; ; at++) {
    const byte = bytes.readUInt8(at);
    value = (value + 1) * 128 + (byte & 127);
    if (byte < 128) return { value, end: at + 1 };
  }
}
