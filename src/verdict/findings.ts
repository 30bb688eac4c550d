import type { CurrentInputs } from "../inputs/scan.ts";
import type { SuspectPattern } from "../inputs/suspects/types.ts";
import type { ListedRun } from "../store/history.ts";
import { count, listOf } from "../support/text.ts";
import { tallyOn } from "./deciding-run.ts";

/** The findings that `verify` reports, and `--allow` can waive. */
export const GATE_FINDINGS = [
  "weakened",
  "fewer-tests",
  "test-skipped",
  "test-removed",
  "no-baseline",
  "out-of-scope",
  "uncovered",
  "script-changed",
  "outside-link",
  "flaky",
  "suspect-pattern",
] as const;

/** Later releases may add codes. */
export type FindingCode = (typeof GATE_FINDINGS)[number] | "locked";

/** Something that a reviewer should know, which no single status says. */
export interface Finding {
  code: FindingCode;
  task: string | null;
  message: string;
  paths: string[];
  /** What it does to the gate. */
  effect: "blocks" | "warns" | "waived";
  /** For `suspect-pattern`: the entry, and what should stand in its place. */
  fix?: Pick<SuspectPattern, "key" | "entry" | "replacement">;
}

export function findingsOf(
  task: string,
  current: CurrentInputs,
  runs: readonly ListedRun[],
): Finding[] {
  const findings: Finding[] = [];
  const { passes, failures } = tallyOn(runs, current.fingerprint);
  if (passes > 0 && failures > 0) {
    const message = `${count(passes, "pass", "passes")} and ${count(failures, "failure")} on these same inputs`;
    findings.push({ code: "flaky", task, message, paths: [], effect: "warns" });
  }
  const paths = current.inputs.outsideLinks;
  if (paths.length > 0) {
    const message = `what lies behind ${listOf(paths)} is outside the root, and is not hashed`;
    findings.push({ code: "outside-link", task, message, paths, effect: "warns" });
  }
  return findings;
}
