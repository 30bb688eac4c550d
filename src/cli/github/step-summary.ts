import { appendFileSync, statSync } from "node:fs";
import type { HandoffReport } from "../../project/report.ts";
import { withoutHome } from "../../render/report/home.ts";
import {
  FEWEST_BYTES,
  PULL_REQUEST_BYTES,
  renderMarkdown,
} from "../../render/report/markdown/document.ts";
import type { VerdictWords } from "../../render/status.ts";

/** For all that a step writes. One byte more, and GitHub drops the whole summary. */
const STEP_SUMMARY_BYTES = 2 ** 20;
// Ends whatever paragraph or table came before.
const SEPARATOR = "\n\n";

export function appendToSummary(file: string, report: HandoffReport, verdict: VerdictWords): void {
  const used = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const room = STEP_SUMMARY_BYTES - used - SEPARATOR.length;
  if (room < FEWEST_BYTES) throw new Error("it is too near GitHub's limit of 1 MiB");
  const mostBytes = Math.min(room, PULL_REQUEST_BYTES);
  const text = renderMarkdown(withoutHome(report), { mostBytes, verdict });
  appendFileSync(file, used > 0 ? SEPARATOR + text : text);
}
