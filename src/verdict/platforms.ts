import { covers, THIS_PLATFORM } from "../registry/platforms.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import type { Reason } from "../store/record.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import type { DecidingRun } from "./of-task.ts";
import { type Verdict, verdictOf } from "./status.ts";

/** They are about the task, and so the same on every platform. */
const OF_THE_TASK = new Set<ReasonCode>(["disabled", "prerequisite-not-passed"]);

/** A task's verdict by the runs of one of its `platforms` alone. */
export interface PlatformVerdict extends Verdict {
  platform: string;
  deciding: DecidingRun;
}

/** The verdict of the platform that has most to say, with those that still lack a pass. */
export function acrossPlatforms<V extends PlatformVerdict>(
  [first, ...others]: [V, ...V[]],
  fingerprint: string,
): V {
  const all = [first, ...others];
  if (first.status === "running") return first;
  const ownReasons = ({ reasons }: V): Reason[] =>
    reasons.filter(({ code }) => !OF_THE_TASK.has(code));
  const lacking = all.filter((verdict) => ownReasons(verdict).length > 0);
  const isHere = ({ platform }: V): boolean => covers(platform, THIS_PLATFORM);
  const isTroubled = ({ status, deciding }: V): boolean =>
    status !== "pending" &&
    (deciding.kind === "altered" ||
      ("run" in deciding && deciding.run.fingerprint === fingerprint));

  // Of another platform, an outdated run says no more than that a pass is missing.
  const explaining =
    lacking.find((it) => it.status === "failed" && isTroubled(it)) ??
    lacking.find((it) => isHere(it) && it.deciding.kind !== "none") ??
    lacking.find(isTroubled);
  const passing = all.filter((verdict) => !lacking.includes(verdict));
  const shown = explaining ?? passing.find(isHere) ?? passing[0] ?? all.find(isHere) ?? first;
  const missing = lacking.filter((verdict) => verdict !== explaining).map((it) => it.platform);
  const reasons = explaining?.reasons ?? shown.reasons.filter(({ code }) => OF_THE_TASK.has(code));
  const lacks = missing.length > 0 ? [platformMissing(missing)] : [];
  return { ...shown, ...verdictOf([...reasons, ...lacks]) };
}

/**
 * The platforms whose passes are all that a task still lacks, where this machine can give none of
 * them. `onlyOn` is set if the task cannot run here at all.
 */
export function awaitedPlatforms(
  { status, reasons }: Verdict,
  prerequisites: { status: Verdict["status"]; awaiting: string[] }[],
  onlyOn: string[] | undefined,
): string[] {
  if (status !== "pending") return [];
  const missing = reasons.find(({ code }) => code === "platform-missing")?.names;
  if (onlyOn) return missing ?? onlyOn;
  const open = prerequisites.filter((need) => need.status !== "passed");
  const canDoMore =
    reasons.some(({ code }) => code !== "platform-missing" && code !== "prerequisite-not-passed") ||
    missing?.some((listed) => covers(listed, THIS_PLATFORM)) ||
    open.some(({ awaiting }) => awaiting.length === 0);
  return canDoMore
    ? []
    : withoutRepeats([...(missing ?? []), ...open.flatMap((it) => it.awaiting)]);
}

function platformMissing(names: string[]): Reason {
  return { code: "platform-missing", message: `has no pass from ${listOf(names, 6)}`, names };
}
