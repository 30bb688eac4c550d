import { join } from "node:path";
import { encodeLike } from "../registry/encoding.ts";
import { decodeRegistry, LARGEST_REGISTRY, parseRegistry } from "../registry/load.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { writeDurably } from "../store/durable.ts";
import { withLock } from "../store/lock.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { type DiskPath, type RootPath, realLocation } from "../support/paths.ts";

const LOCK_PATH = "checks/.edit.lock";
const LOCK_WAIT_MS = 30_000;
const MOST_ATTEMPTS = 5;

/** The new contents of a file, if it is to change, and what to tell the caller. */
export interface Edit<Contents, Result> {
  contents: Contents | undefined;
  result: Result;
}

/** Keeps two commands from editing the registry or a guide at once. */
export async function withEditLock<T>(root: DiskPath, work: () => Promise<T>): Promise<T> {
  const result = await withLock(join(root, LOCK_PATH), { waitMs: LOCK_WAIT_MS }, work);
  if (result.kind === "done") return result.value;
  const { holder } = result;
  const who = holder ? `Process ${holder.pid} on ${holder.host}` : "Another process";
  const message = `${who} is editing the checks. If it is gone, delete ${LOCK_PATH}.`;
  throw new CheckpointError("locked", message);
}

/**
 * Replaces a file atomically; a link stays a link. Editors take no lock, so if the file is saved
 * while the change is being worked out, the change is worked out again.
 */
export async function editFile<T>(
  root: DiskPath,
  path: RootPath,
  change: (bytes: Buffer | undefined) => Promise<Edit<Uint8Array, T>>,
): Promise<T> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const before = readForEditing(root, path);
    const { contents, result } = await change(before);
    if (contents === undefined || before?.equals(contents)) return result;
    const now = readForEditing(root, path);
    if (before && now ? !before.equals(now) : before !== now) continue;
    await writeDurably(realLocation(join(root, path)), contents);
    return result;
  }
  const message = `${path} keeps changing, so it was left alone. Stop what writes to it, then try again.`;
  throw new CheckpointError("write-failed", message);
}

/** Only a valid registry is ever written, and in the encoding that it had. */
export function editRegistry<T>(
  root: DiskPath,
  change: (text: string | undefined) => Promise<Edit<string, T>>,
): Promise<T> {
  return editFile(root, REGISTRY_PATH, async (bytes) => {
    const { contents, result } = await change(bytes && decodeRegistry(bytes));
    if (contents === undefined) return { contents, result };
    parseRegistry(contents);
    const encoded = bytes ? encodeLike(bytes, contents) : Buffer.from(contents);
    if (encoded.length > LARGEST_REGISTRY) {
      const message = `This would make ${REGISTRY_PATH} larger than 4 MiB. Split the project.`;
      throw new CheckpointError("invalid-registry", message);
    }
    return { contents: encoded, result };
  });
}

export function readForEditing(root: DiskPath, path: RootPath): Buffer | undefined {
  try {
    return readIfPresent(join(root, path), { mostBytes: LARGEST_REGISTRY, followLink: true });
  } catch (error) {
    const code = path === REGISTRY_PATH ? "invalid-registry" : "write-failed";
    const message = `Cannot read ${path}: ${causeOf(error)}. It must be a readable file of at most 4 MiB.`;
    throw new CheckpointError(code, message);
  }
}
