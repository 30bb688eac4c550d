import type { ChildOutcome } from "../capture/child.ts";
import type { RunRecord } from "../store/record.ts";
import { listOf } from "../support/text.ts";

type Warnings = NonNullable<RunRecord["warnings"]>;

/** What a run did that its author may not expect. None of it changes the verdict. */
export function warningsOf(child: ChildOutcome, outputs: RunRecord["outputs"]): Warnings {
  if (child.kind !== "exited") return [];
  const warnings: Warnings = [];
  if (child.hadLeftovers) {
    const message = "it left processes running, and they were ended";
    warnings.push({ code: "leftover-processes", message });
  }
  const unwritten = Object.entries(outputs?.files ?? {}).filter(([, files]) => files === 0);
  if (child.exitCode === 0 && unwritten.length > 0) {
    const entries = listOf(unwritten.map(([entry]) => JSON.stringify(entry)));
    const message = `its declared output ${entries} was never written`;
    warnings.push({ code: "output-not-written", message });
  }
  return warnings;
}
