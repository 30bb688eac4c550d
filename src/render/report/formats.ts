import { extname } from "node:path";

export const REPORT_FORMATS = ["md", "html", "json", "junit"] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

const FORMAT_OF_EXTENSION: Record<string, ReportFormat> = {
  ".md": "md",
  ".html": "html",
  ".htm": "html",
  ".json": "json",
  ".xml": "junit",
};

export function formatOfFile(name: string): ReportFormat | undefined {
  return FORMAT_OF_EXTENSION[extname(name).toLowerCase()];
}
