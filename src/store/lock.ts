/**
 * A lock is a folder that holds one file, named for its owner. It is taken by renaming a ready-made
 * folder onto the path, which the system refuses while the folder there has anything in it. It is
 * freed by removing that one name, so whoever clears a dead owner can never evict its successor.
 */
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { retryWhileBusy } from "../platform/index.ts";
import { isAbsent, systemCode } from "../support/errors.ts";
import { writeFailure } from "./durable.ts";
import { liveness, newOwner, type Owner, ownerSchema } from "./owner.ts";

export interface LockOptions {
  /** How long to wait for another holder; may be 0 or Infinity. */
  readonly waitMs: number;
  /** Ends the wait. A free lock is taken even so. */
  readonly signal?: AbortSignal;
}

export type LockResult<T> =
  | { readonly kind: "done"; readonly value: T }
  | { readonly kind: "held"; readonly holder: Owner | undefined };

/** Something found in a lock, or in its place. */
type Occupant =
  | { readonly kind: "owner"; readonly file: string; readonly owner: Owner }
  /** Owner files are filled before they are put in place, so only a power cut leaves one empty. */
  | { readonly kind: "empty"; readonly file: string }
  | { readonly kind: "unreadable"; readonly file: string };

/** A claim is repeated when whoever beat it has left again. */
const CLAIMS_AT_A_TIME = 10;
const LONGEST_PAUSE_MS = 100;
const LARGEST_OWNER_BYTES = 65_536;
const OCCUPIED = new Set<string | undefined>(["ENOTEMPTY", "EEXIST", "ENOTDIR"]);

/** Runs `work` while holding the lock at `path`, against other processes and this one alike. */
export async function withLock<T>(
  path: string,
  { waitMs, signal }: LockOptions,
  work: (owner: Owner) => Promise<T>,
): Promise<LockResult<T>> {
  const deadline = performance.now() + waitMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)) {
    const owner = newOwner();
    const found = await retryWhileBusy(async () => acquire(path, owner)).catch((error) => {
      throw writeFailure(path, error);
    });
    if (found === "acquired") {
      try {
        return { kind: "done", value: await work(owner) };
      } finally {
        await release(path, owner);
      }
    }
    const leftMs = deadline - performance.now();
    if (leftMs <= 0 || signal?.aborted) return { kind: "held", holder: ownerAmong(found) };
    // Uneven pauses keep waiters from waking in step.
    await sleep(Math.min(leftMs, pauseMs * (0.5 + Math.random())));
  }
}

/** The owner that the lock names, dead or alive. */
export function lockHolder(path: string): Owner | undefined {
  return ownerAmong(readOccupants(path));
}

/** The lock, if it is held by something that cannot be told to be alive or dead from here. */
export function foreignLock(path: string): { holder: Owner | undefined } | undefined {
  const unknown = readOccupants(path).filter((occupant) =>
    occupant.kind === "owner" ? liveness(occupant.owner) === "unknown" : occupant.kind !== "empty",
  );
  return unknown.length > 0 ? { holder: ownerAmong(unknown) } : undefined;
}

/** Frees the lock unless its owner is known to be alive. */
export function clearLock(path: string): "cleared" | "free" | "alive" {
  const occupants = readOccupants(path);
  if (occupants.length === 0) return "free";
  const holder = ownerAmong(occupants);
  if (holder && liveness(holder) === "alive") return "alive";
  try {
    for (const { file } of occupants) {
      // A plain unlink cannot remove a real lock that has taken a stray file's place meanwhile.
      if (file === path) unlinkSync(file);
      else rmSync(file, { recursive: true, force: true });
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
  removeIfEmpty(path);
  return "cleared";
}

/** Takes the lock, or returns what stands in the way. */
function acquire(path: string, owner: Owner): "acquired" | Occupant[] {
  for (let attempt = 0; attempt < CLAIMS_AT_A_TIME; attempt++) {
    const occupants = readOccupants(path);
    if (!occupants.every(isDead)) return occupants;
    for (const { file } of occupants) rmSync(file, { force: true });
    if (claim(path, owner)) return "acquired";
  }
  return [];
}

function claim(path: string, owner: Owner): boolean {
  const draft = join(dirname(path), `.claim-${owner.id}`);
  mkdirSync(draft, { recursive: true });
  try {
    writeFileSync(ownerFile(draft, owner), JSON.stringify(owner));
    // Windows and some shared folders do not rename onto a folder, even an empty one.
    removeIfEmpty(path);
    renameSync(draft, path);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (OCCUPIED.has(systemCode(error)) || readOccupants(path).length > 0) return false;
    throw error;
  }
}

async function release(path: string, owner: Owner): Promise<void> {
  try {
    await retryWhileBusy(async () => unlinkSync(ownerFile(path, owner)));
    removeIfEmpty(path);
  } catch {
    // The work is done and must be reported. A lock left behind is recovered once we exit.
  }
}

function removeIfEmpty(path: string): void {
  try {
    rmdirSync(path);
  } catch {
    // It is gone already, or the next owner has moved in.
  }
}

function ownerFile(folder: string, owner: Owner): string {
  return join(folder, `${owner.pid}-${owner.id}.json`);
}

function isDead(occupant: Occupant): boolean {
  if (occupant.kind === "owner") return liveness(occupant.owner) === "dead";
  return occupant.kind === "empty";
}

function ownerAmong(occupants: readonly Occupant[]): Owner | undefined {
  return occupants.find((occupant) => occupant.kind === "owner")?.owner;
}

function readOccupants(path: string): Occupant[] {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    if (!stats.isDirectory()) return [{ kind: "unreadable", file: path }];
    return readdirSync(path).flatMap((name) => readOccupant(join(path, name)) ?? []);
  } catch (error) {
    return isAbsent(error) ? [] : [{ kind: "unreadable", file: path }];
  }
}

function readOccupant(file: string): Occupant | undefined {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > LARGEST_OWNER_BYTES) return { kind: "unreadable", file };
    if (stats.size === 0) return { kind: "empty", file };
    const owner = ownerSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    return { kind: "owner", file, owner };
  } catch (error) {
    return isAbsent(error) ? undefined : { kind: "unreadable", file };
  }
}
