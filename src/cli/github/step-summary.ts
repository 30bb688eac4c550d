import { appendFileSync, statSync } from "node:fs";
import { withoutHome } from "../../render/report/home.ts";
import { PULL_REQUEST_BYTES, renderMarkdown } from "../../render/report/markdown/document.ts";
import type { VerdictWords } from "../../render/verdict.ts";
import type { HandoffReport } from "../../report/types.ts";

/** For all that a step writes. One byte more, and GitHub drops the whole summary. */
const STEP_SUMMARY_BYTES = 2 ** 20;

export function appendToSummary(file: string, report: HandoffReport, verdict: VerdictWords): void {
  const used = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  // A blank line ends whatever paragraph or table came before.
  const separator = used > 0 ? "\n\n" : "";
  const room = STEP_SUMMARY_BYTES - used - separator.length;
  const mostBytes = Math.min(room, PULL_REQUEST_BYTES);
  const text = renderMarkdown(withoutHome(report), { mostBytes, verdict });
  if (Buffer.byteLength(text) > room) throw new Error("that would pass GitHub's limit of 1 MiB");
  appendFileSync(file, separator + text);
}
