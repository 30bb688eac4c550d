import { CheckpointError } from "../support/errors.ts";
import { didYouMean } from "../support/nearest.ts";
import { listOf, shorten } from "../support/text.ts";
import { type Finding, type FindingCode, GATE_FINDINGS } from "../verdict/findings.ts";

export interface Policy {
  /** Findings that would only warn shut the gate. */
  strict?: boolean | undefined;
  /** Findings to waive, each as `CODE` or `CODE:task`. */
  allow?: readonly string[] | undefined;
}

/** Gives findings their effect on the gate. It refuses a waiver that could never apply. */
export function effectsOf({ strict, allow = [] }: Policy): (finding: Finding) => Finding {
  const waivers = allow.map(parseWaiver);
  return (finding) => {
    const isWaived = waivers.some(
      ({ code, task }) => code === finding.code && (task === undefined || task === finding.task),
    );
    if (isWaived) return { ...finding, effect: "waived" };
    return strict ? { ...finding, effect: "blocks" } : finding;
  };
}

function parseWaiver(waiver: string): { code: FindingCode; task: string | undefined } {
  // A task's name may hold colons of its own.
  const [typed = "", ...rest] = waiver.split(":");
  const task = rest.length > 0 ? rest.join(":").normalize() : undefined;
  const code = GATE_FINDINGS.find((known) => known === typed);
  if (code && task !== "") return { code, task };
  const advice =
    (task !== "" && didYouMean(typed, GATE_FINDINGS)) ||
    ` The codes are ${listOf(GATE_FINDINGS, Infinity)}.`;
  const message = `--allow is "${shorten(waiver, 80)}", but must be CODE or CODE:task.${advice}`;
  throw new CheckpointError("usage", message);
}
