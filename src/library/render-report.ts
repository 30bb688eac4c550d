import * as z from "zod";
import { REPORT_FORMATS, type ReportFormat } from "../render/report/formats.ts";
import { renderReport } from "../render/report/index.ts";
import type { HandoffReport } from "../report/types.ts";
import { checkedArguments } from "./arguments.ts";

/** The library's `renderReport`, whose callers may have no compiler to check the format. */
export function renderCheckedReport(report: HandoffReport, format: ReportFormat = "md"): string {
  return renderReport(report, checkedArguments(z.enum(REPORT_FORMATS), format, "renderReport"));
}
