import { causeOf } from "../support/errors.ts";
import type { Finding, FindingCode } from "../verdict/findings.ts";
import type { CiEvent } from "./event.ts";
import { labelsFromApi } from "./github.ts";
import type { CiRemark } from "./types.ts";

export const WAIVER_LABEL = "allow-weakened-checks";
export const WAIVED_BY_LABEL: FindingCode[] = [
  "weakened",
  "fewer-tests",
  "test-skipped",
  "test-removed",
];

/** GitHub is asked only if the event has no labels, and a label would open the gate. */
export async function waiversFor(
  event: CiEvent | undefined,
  findings: readonly Finding[],
  env: NodeJS.ProcessEnv,
): Promise<{ waivers: FindingCode[]; remarks: CiRemark[] }> {
  const wouldHelp = findings.some(
    ({ code, effect }) => effect === "blocks" && WAIVED_BY_LABEL.includes(code),
  );
  try {
    const labels =
      event?.labels ?? (event?.service === "github" && wouldHelp ? await labelsFromApi(env) : []);
    return { waivers: labels?.includes(WAIVER_LABEL) ? WAIVED_BY_LABEL : [], remarks: [] };
  } catch (error) {
    return { waivers: [], remarks: [{ kind: "labels-unread", cause: causeOf(error) }] };
  }
}
