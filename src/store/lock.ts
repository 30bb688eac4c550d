/**
 * A lock is a folder that holds one file, named for its owner. It is taken by renaming a ready-made
 * folder onto the path, which the system refuses while the folder there has anything in it. It is
 * freed by removing that one name, so whoever clears a dead owner can never evict its successor.
 */

import {
  closeSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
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
import { holdFileLock, isInPidNamespace } from "../platform/file-lock.ts";
import { retryWhileBusy } from "../platform/index.ts";
import { isAbsent, systemCode } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { writeFailure } from "./durable.ts";
import { type Holder, liveness, newOwner, type Owner, ownerSchema } from "./owner.ts";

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
  | { readonly kind: "owner"; readonly file: string; readonly owner: Holder }
  /** Owner files are filled before they are put in place, so only a power cut leaves one empty. */
  | { readonly kind: "empty"; readonly file: string }
  | { readonly kind: "unreadable"; readonly file: string };

interface Claim {
  /** The owner file, if it is kept open for the kernel's lock, which shows that we are alive. */
  readonly descriptor: number | undefined;
}

/** A claim is repeated when whoever beat it has left again. */
const CLAIMS_AT_A_TIME = 10;
const LONGEST_PAUSE_MS = 100;
const LARGEST_OWNER_BYTES = 65_536;
const OCCUPIED = new Set<string | undefined>(["ENOTEMPTY", "EEXIST", "ENOTDIR"]);

/** Runs `work` while holding the lock at `location`, against other processes and this one alike. */
export async function withLock<T>(
  location: DiskPath,
  { waitMs, signal }: LockOptions,
  work: (owner: Owner) => Promise<T>,
): Promise<LockResult<T>> {
  const deadline = performance.now() + waitMs;
  // It costs a process, so outside a sandbox only a task's lock, which is never waited for, has one.
  const takesFileLock = process.platform === "linux" && (waitMs === 0 || isInPidNamespace());
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)) {
    const owner = newOwner();
    const found = await retryWhileBusy(async () => acquire(location, owner, takesFileLock)).catch(
      (error) => {
        throw writeFailure(location, error);
      },
    );
    if (!Array.isArray(found)) {
      try {
        return { kind: "done", value: await work(owner) };
      } finally {
        await release(location, owner);
        if (found.descriptor !== undefined) closeSync(found.descriptor);
      }
    }
    const leftMs = deadline - performance.now();
    if (leftMs <= 0 || signal?.aborted) return { kind: "held", holder: ownerAmong(found) };
    // Uneven pauses keep waiters from waking in step.
    await sleep(Math.min(leftMs, pauseMs * (0.5 + Math.random())));
  }
}

/** The owner that the lock names, dead or alive. */
export function lockHolder(location: DiskPath): Holder | undefined {
  return ownerAmong(readOccupants(location));
}

/** The lock, if it is held by something that cannot be told to be alive or dead from here. */
export function foreignLock(location: DiskPath): { holder: Owner | undefined } | undefined {
  const unknown = readOccupants(location).filter((occupant) =>
    occupant.kind === "owner" ? liveness(occupant.owner) === "unknown" : occupant.kind !== "empty",
  );
  return unknown.length > 0 ? { holder: ownerAmong(unknown) } : undefined;
}

/** Frees the lock unless its owner is known to be alive. */
export function clearLock(location: DiskPath): "cleared" | "free" | "alive" {
  const occupants = readOccupants(location);
  if (occupants.length === 0) return "free";
  const holder = ownerAmong(occupants);
  if (holder && liveness(holder) === "alive") return "alive";
  try {
    for (const { file } of occupants) {
      // A plain unlink cannot remove a real lock that has taken a stray file's place meanwhile.
      if (file === location) unlinkSync(file);
      else rmSync(file, { recursive: true, force: true });
    }
  } catch (error) {
    throw writeFailure(location, error);
  }
  removeIfEmpty(location);
  return "cleared";
}

/** Takes the lock, or returns what stands in the way. */
function acquire(location: DiskPath, owner: Owner, takesFileLock: boolean): Claim | Occupant[] {
  for (let attempt = 0; attempt < CLAIMS_AT_A_TIME; attempt++) {
    const occupants = readOccupants(location);
    if (!occupants.every(isDead)) return occupants;
    for (const { file } of occupants) rmSync(file, { force: true });
    const claimed = claim(location, owner, takesFileLock);
    if (claimed) return claimed;
  }
  return [];
}

function claim(location: DiskPath, owner: Owner, takesFileLock: boolean): Claim | undefined {
  const draft = join(dirname(location), `.claim-${owner.id}`);
  mkdirSync(draft, { recursive: true });
  let descriptor: number | undefined;
  try {
    const file = ownerFile(draft, owner);
    if (takesFileLock) descriptor = openSync(file, "w");
    const lockedOn =
      descriptor !== undefined && holdFileLock(descriptor) ? fstatSync(descriptor).dev : undefined;
    writeFileSync(descriptor ?? file, JSON.stringify({ ...owner, lockedOn }));
    // Windows and some shared folders do not rename onto a folder, even an empty one.
    removeIfEmpty(location);
    renameSync(draft, location);
    return { descriptor };
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    rmSync(draft, { recursive: true, force: true });
    if (OCCUPIED.has(systemCode(error)) || readOccupants(location).length > 0) return undefined;
    throw error;
  }
}

async function release(location: DiskPath, owner: Owner): Promise<void> {
  try {
    await retryWhileBusy(async () => unlinkSync(ownerFile(location, owner)));
    removeIfEmpty(location);
  } catch {
    // The work is done and must be reported. A lock left behind is recovered once we exit.
  }
}

function removeIfEmpty(location: DiskPath): void {
  try {
    rmdirSync(location);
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

function ownerAmong(occupants: readonly Occupant[]): Holder | undefined {
  return occupants.find((occupant) => occupant.kind === "owner")?.owner;
}

function readOccupants(location: DiskPath): Occupant[] {
  try {
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats) return [];
    if (!stats.isDirectory()) return [{ kind: "unreadable", file: location }];
    return readdirSync(location).flatMap((name) => readOccupant(join(location, name)) ?? []);
  } catch (error) {
    return isAbsent(error) ? [] : [{ kind: "unreadable", file: location }];
  }
}

function readOccupant(file: string): Occupant | undefined {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > LARGEST_OWNER_BYTES) return { kind: "unreadable", file };
    if (stats.size === 0) return { kind: "empty", file };
    const owner = ownerSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    // Another mount of a network or overlay file system has another device, and locks of its own.
    const lockedFile = owner.lockedOn === stats.dev ? file : undefined;
    return { kind: "owner", file, owner: { ...owner, lockedFile } };
  } catch (error) {
    return isAbsent(error) ? undefined : { kind: "unreadable", file };
  }
}
