// Everything here is kept for good. docs/library.md describes it.

export type { VerifyReport } from "./gate/verify.ts";
export { openProject } from "./library/open.ts";
export { renderCheckedReport as renderReport } from "./library/render-report.ts";
export type {
  CheckpointProject,
  OpenOptions,
  ReportOptions,
  RunOptions,
  StatusOptions,
  VerifyOptions,
} from "./library/types.ts";
export { type RegistryFile, registrySchema, type TaskFile, taskSchema } from "./registry/keys.ts";
export type { ReportFormat } from "./render/report/formats.ts";
export type { HandoffReport } from "./report/types.ts";
export type { RunEvent, RunReport, TaskRun } from "./run/types.ts";
export type { StatusReport, TaskStatus } from "./status/status-report.ts";
export { type Reason, type RunRecord, runRecordSchema, type Status } from "./store/record.ts";
export { type StateDocument, stateSchema } from "./store/state-schema.ts";
export { CheckpointError, type ErrorCode } from "./support/errors.ts";
export type { Finding } from "./verdict/findings.ts";
