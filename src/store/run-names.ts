import { randomBytes } from "node:crypto";
import { CheckpointError } from "../support/errors.ts";
import type { RunRecord } from "./record.ts";

const FINGERPRINT_DIGITS = 16;
const LAST_ORDER = 10 ** 15 - 1;
const RECORD_NAME =
  /^((\d{1,15})-[0-9a-f]{8})\.([a-z0-9]+-[a-z0-9]+)\.([0-9a-f]{16}|unknown)\.([a-z]+)\.json$/;

/**
 * What a record's file name says: `<order>-<random>.<platform>.<fingerprint>.<outcome>.json`.
 * A listing is enough to find the deciding run, so a long history costs almost nothing.
 */
export interface RunName {
  fileName: string;
  runId: string;
  order: number;
  platform: string;
  /** Its first digits; null if the run ended before it had one. */
  fingerprint: string | null;
  /** A status, or `started` (no end is recorded), `interrupted` or `unstarted`. */
  outcome: string;
}

export function parseRunName(fileName: string): RunName | undefined {
  const [, runId, order, platform, fingerprint, outcome] = RECORD_NAME.exec(fileName) ?? [];
  if (!runId || !platform || !fingerprint || !outcome) return undefined;
  const known = fingerprint === "unknown" ? null : fingerprint;
  return { fileName, runId, order: Number(order), platform, fingerprint: known, outcome };
}

export function recordFileName(record: RunRecord): string {
  return runNameOf(record).fileName;
}

export function runNameOf(record: RunRecord): RunName {
  return nameWith({ ...record, outcome: outcomeOf(record) });
}

export function nameWith(facts: Omit<RunName, "fileName" | "order">): RunName {
  const { runId, platform, outcome } = facts;
  const fingerprint = facts.fingerprint === null ? null : shortFingerprint(facts.fingerprint);
  const fileName = `${runId}.${platform}.${fingerprint ?? "unknown"}.${outcome}.json`;
  return { fileName, runId, order: Number.parseInt(runId, 10), platform, fingerprint, outcome };
}

export function shortFingerprint(fingerprint: string): string {
  return fingerprint.slice(0, FINGERPRINT_DIGITS);
}

/** The clock where it agrees, but always after every run that is present. */
export function nextRunId(present: readonly RunName[]): string {
  const order = present.reduce((latest, run) => Math.max(latest, run.order + 1), Date.now());
  // A run that cannot be named after its predecessors would be overruled by them.
  if (order > LAST_ORDER) {
    const last = present.find((run) => run.order === LAST_ORDER)?.fileName;
    const message = `No run can follow ${last} in history, as its number is the highest there is. Move it away.`;
    throw new CheckpointError("foreign-data", message);
  }
  return `${order}-${randomBytes(4).toString("hex")}`;
}

export function oldestFirst(a: RunName, b: RunName): number {
  return a.order - b.order || (a.runId < b.runId ? -1 : 1);
}

function outcomeOf({ status, result, reasons }: RunRecord): string {
  if (status === "running") return "started";
  if (reasons.some(({ code }) => code === "interrupted")) return "interrupted";
  return result === "unverified" ? "unstarted" : status;
}
