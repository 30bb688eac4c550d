import { causeOf } from "../support/errors.ts";
import type { Finding, FindingCode } from "../verdict/findings.ts";
import type { CiEvent } from "./event.ts";
import { labelsFromApi } from "./github.ts";
import type { CiRemark } from "./types.ts";

export const WAIVER_LABEL = "allow-weakened-checks";
const WAIVED_BY_LABEL: FindingCode[] = ["weakened", "fewer-tests", "test-skipped", "test-removed"];

export function labelWouldHelp(findings: readonly Finding[]): boolean {
  return findings.some(({ code, effect }) => effect === "blocks" && WAIVED_BY_LABEL.includes(code));
}

/** GitHub is asked only if the event has no labels, and a label would open the gate. */
export async function waiversFor(
  event: CiEvent | undefined,
  findings: readonly Finding[],
  env: NodeJS.ProcessEnv,
): Promise<{ waivers: FindingCode[]; remarks: CiRemark[] }> {
  const isWorthAsking = event?.service === "github" && labelWouldHelp(findings);
  try {
    const labels = event?.labels ?? (isWorthAsking ? await labelsFromApi(env) : []);
    return { waivers: labels?.includes(WAIVER_LABEL) ? WAIVED_BY_LABEL : [], remarks: [] };
  } catch (error) {
    return { waivers: [], remarks: [{ kind: "labels-unread", cause: causeOf(error) }] };
  }
}
