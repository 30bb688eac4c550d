import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { isFileLocked } from "../platform/file-lock.ts";
import { type PidScope, pidScope, processState } from "../platform/index.ts";
import type { DiskPath } from "../support/paths.ts";
import { shorten } from "../support/text.ts";

/** The process behind a lock or an unfinished run. */
export const ownerSchema = z.looseObject({
  host: z.string(),
  pid: z.int().positive(),
  /** When the process started, in the system's own terms. It exposes a reused pid. */
  start: z.string().optional(),
  /** Random, so that two claims by one process differ. */
  id: z.string(),
  /** When the claim was made, as an ISO time. It is for people: age decides nothing. */
  since: z.string(),
  machine: z.string().optional(),
  boot: z.string().optional(),
  namespace: z.string().optional(),
});

export type Owner = z.infer<typeof ownerSchema>;

/** An owner as read from a lock. While it lives, it holds the kernel's lock on `lockedFile`. */
export type Holder = Owner & { readonly lockedFile?: DiskPath | undefined };

type Identity = PidScope & Pick<Owner, "host" | "pid" | "start">;

let identity: Identity | undefined;

function thisProcess(): Identity {
  if (!identity) {
    const state = processState(process.pid);
    const start = state.kind === "running" ? state.start : undefined;
    identity = { host: hostname(), pid: process.pid, start, ...pidScope() };
  }
  return identity;
}

export function newOwner(): Owner {
  return { ...thisProcess(), id: randomBytes(8).toString("hex"), since: new Date().toISOString() };
}

type Liveness = "alive" | "dead" | "unknown";

/**
 * Says "dead" only on proof, since a dead owner's lock is taken from it. One that is "alive" may be
 * in another pid namespace, where its pid means another process than here.
 */
export function liveness(owner: Holder): Liveness {
  const here = thisProcess();
  if (owner.host !== here.host || differ(owner.machine, here.machine)) return "unknown";
  if (differ(owner.boot, here.boot)) return "dead";
  const byPid = owner.namespace === here.namespace ? livenessByPid(owner) : "unknown";
  const isSameKernel = here.boot !== undefined && owner.boot === here.boot;
  if (byPid !== "unknown" || !isSameKernel || owner.lockedFile === undefined) return byPid;

  // The sandboxes of Codex and Claude Code give every command a pid namespace of its own.
  const isLocked = isFileLocked(owner.lockedFile);
  if (isLocked === undefined) return "unknown";
  return isLocked ? "alive" : "dead";
}

function livenessByPid(owner: Owner): Liveness {
  const state = processState(owner.pid);
  if (state.kind === "gone" || differ(owner.start, state.start)) return "dead";
  return owner.start === undefined || state.start === undefined ? "unknown" : "alive";
}

export function describeHolder(holder: Owner | undefined): string {
  if (!holder) return "an unknown process";
  const word = (text: string): string => shorten(text.replace(/\s/g, "_"), 100);
  return `process ${holder.pid} on ${word(holder.host)} since ${word(holder.since)}`;
}

/** False if either is unknown, as the boot id is on some systems. */
function differ(left: string | undefined, right: string | undefined): boolean {
  return left !== undefined && right !== undefined && left !== right;
}
