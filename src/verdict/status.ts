import type { Reason, Status } from "../store/record.ts";

/** Each reason code, with the status that it gives. */
export const REASON_CODES = {
  "exit-code": "failed",
  signal: "failed",
  timeout: "failed",
  "output-mismatch": "failed",
  "tests-failed": "failed",
  "too-few-tests": "failed",
  "too-many-skipped": "failed",
  "spawn-failed": "unverified",
  interrupted: "unverified",
  "input-unreadable": "unverified",
  "log-missing": "unverified",
  "log-altered": "unverified",
  "log-write-failed": "unverified",
  "record-altered": "unverified",
  "report-missing": "unverified",
  "report-invalid": "unverified",
  disabled: "unverified",
  unsigned: "unverified",
  "never-run": "pending",
  "inputs-changed": "pending",
  "changed-during-run": "pending",
  "input-missing": "pending",
  "definition-changed": "pending",
  "environment-changed": "pending",
  "prerequisite-not-passed": "pending",
  "prerequisite-changed": "pending",
  expired: "pending",
} as const;

export type ReasonCode = keyof typeof REASON_CODES;

export interface Verdict {
  status: Status;
  /** The gravest first. Empty only for `passed` and `running`. */
  reasons: Reason[];
}

const GRAVEST_FIRST: readonly Status[] = ["failed", "unverified", "pending"];
const STATUS_BY_CODE: ReadonlyMap<string, Status> = new Map(Object.entries(REASON_CODES));

export function verdictOf(reasons: readonly Reason[]): Verdict {
  const gravity = (reason: Reason): number => GRAVEST_FIRST.indexOf(statusFor(reason));
  const sorted = reasons.toSorted((a, b) => gravity(a) - gravity(b));
  return { status: sorted[0] ? statusFor(sorted[0]) : "passed", reasons: sorted };
}

/** A code from a later release is a doubt, whatever it means. */
function statusFor({ code }: Reason): Status {
  return STATUS_BY_CODE.get(code) ?? "unverified";
}
