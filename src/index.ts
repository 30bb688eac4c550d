// Everything here is kept for good. docs/library.md describes it.

export type { HandoffReport } from "./project/handoff/types.ts";
export { openProject } from "./project/library/open.ts";
export type {
  CheckpointProject,
  OpenOptions,
  ReportOptions,
  RunOptions,
  StatusOptions,
  VerifyOptions,
} from "./project/library/types.ts";
export type { RunEvent, RunReport, TaskRun } from "./project/run/types.ts";
export type { StatusReport, TaskStatus } from "./project/status-report.ts";
export type { VerifyReport } from "./project/verify.ts";
export { type RegistryFile, registrySchema, type TaskFile, taskSchema } from "./registry/schema.ts";
export { renderCheckedReport as renderReport } from "./render/report/checked.ts";
export type { ReportFormat } from "./render/report/formats.ts";
export { type Reason, type RunRecord, runRecordSchema, type Status } from "./store/record.ts";
export { type StateDocument, stateSchema } from "./store/state-schema.ts";
export { CheckpointError, type ErrorCode } from "./support/errors.ts";
export type { Finding } from "./verdict/findings.ts";
