import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { isFileLocked } from "../platform/file-lock.ts";
import { isWindows, type PidScope, pidScope, processState } from "../platform/index.ts";
import { pidExists } from "../platform/processes.ts";
import { hasLifePipe, openLifePipe } from "../platform/windows/life-pipe.ts";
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
  hardware: z.string().optional(),
  /** On Windows, in place of `start`: the id of a named pipe that ends with the process. */
  pipe: z.string().optional(),
});

export type Owner = z.infer<typeof ownerSchema>;

/** An owner as read from a lock. While it lives, it holds the kernel's lock on `lockedFile`. */
export type Holder = Owner & { readonly lockedFile?: DiskPath | undefined };

type Place = PidScope & Pick<Owner, "host">;
type SignOfLife = Pick<Owner, "start" | "pipe">;

let place: Place | undefined;
let signOfLife: SignOfLife | undefined;

function thisPlace(): Place {
  place ??= { host: hostname(), ...pidScope() };
  return place;
}

function makeSignOfLife(): SignOfLife {
  const pipe = isWindows ? openLifePipe() : undefined;
  if (pipe !== undefined) return { pipe };
  const state = processState(process.pid);
  return { start: state.kind === "running" ? state.start : undefined };
}

export function newOwner(): Owner {
  signOfLife ??= makeSignOfLife();
  const claim = { id: randomBytes(8).toString("hex"), since: new Date().toISOString() };
  return { ...thisPlace(), pid: process.pid, ...signOfLife, ...claim };
}

type Liveness = "alive" | "dead" | "unknown";

/**
 * Says "dead" only on proof, since a dead owner's lock is taken from it. One that is "alive" may be
 * in another pid namespace, where its pid means another process than here.
 */
export function liveness(owner: Holder): Liveness {
  const here = thisPlace();
  if (!isSameMachine(owner, here)) return "unknown";
  if (differ(owner.boot, here.boot)) return "dead";
  const byPid = owner.namespace === here.namespace ? livenessByPid(owner) : "unknown";
  const isSameKernel = here.boot !== undefined && owner.boot === here.boot;
  if (byPid !== "unknown" || !isSameKernel || owner.lockedFile === undefined) return byPid;

  // The sandboxes of Codex and Claude Code give every command a pid namespace of its own.
  const isLocked = isFileLocked(owner.lockedFile);
  if (isLocked === undefined) return "unknown";
  return isLocked ? "alive" : "dead";
}

/** A Mac takes its host name from the network that it is on. */
function isSameMachine(owner: Owner, here: Place): boolean {
  if (owner.hardware && here.hardware) return owner.hardware === here.hardware;
  return owner.host === here.host && !differ(owner.machine, here.machine);
}

function livenessByPid(owner: Owner): Liveness {
  if (owner.pipe !== undefined)
    return isWindows ? livenessByPipe(owner.pid, owner.pipe) : "unknown";
  const state = processState(owner.pid);
  if (state.kind === "gone" || differ(owner.start, state.start)) return "dead";
  return owner.start === undefined || state.start === undefined ? "unknown" : "alive";
}

function livenessByPipe(pid: number, pipe: string): Liveness {
  const hasPipe = pidExists(pid) && hasLifePipe(pipe);
  if (hasPipe === undefined) return "unknown";
  return hasPipe ? "alive" : "dead";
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
