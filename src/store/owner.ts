import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { type PidScope, pidScope, processState } from "../platform/index.ts";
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

/** Says "dead" only on proof, since a dead owner's lock is taken from it. */
export function liveness(owner: Owner): "alive" | "dead" | "unknown" {
  const here = thisProcess();
  if (owner.host !== here.host || differ(owner.machine, here.machine)) return "unknown";
  if (differ(owner.boot, here.boot)) return "dead";
  if (owner.namespace !== here.namespace) return "unknown";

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
