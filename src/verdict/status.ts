import { REASON_CODES } from "../store/reason-codes.ts";
import type { Reason, Status } from "../store/record.ts";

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
