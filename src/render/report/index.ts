import type { HandoffReport } from "../../report/types.ts";
import { renderJson } from "../json.ts";
import type { ReportFormat } from "./formats.ts";
import { withoutHome } from "./home.ts";
import { renderHtml } from "./html/page.ts";
import { renderJunit } from "./junit.ts";
import { renderMarkdown } from "./markdown/document.ts";

export function renderReport(handoff: HandoffReport, format: ReportFormat = "md"): string {
  // JSON holds whole records, whose seals would break.
  const report = withoutHome(handoff, { keepsRecords: format === "json" });
  switch (format) {
    case "md":
      return renderMarkdown(report);
    case "html":
      return renderHtml(report);
    case "json":
      return renderJson(report);
    case "junit":
      return renderJunit(report);
  }
}
