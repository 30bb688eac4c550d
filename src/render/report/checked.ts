import * as z from "zod";
import { checkedArguments } from "../../project/arguments.ts";
import type { HandoffReport } from "../../project/handoff/types.ts";
import { REPORT_FORMATS, type ReportFormat } from "./formats.ts";
import { renderReport } from "./index.ts";

/** The library's `renderReport`, whose callers may have no compiler to check the format. */
export function renderCheckedReport(report: HandoffReport, format: ReportFormat = "md"): string {
  return renderReport(report, checkedArguments(z.enum(REPORT_FORMATS), format, "renderReport"));
}
