export const REPORT_FORMATS = ["md", "html", "json", "junit"] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];
