import type { Scan } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import type { FilesBefore } from "./files-before.ts";
import type { Accesses } from "./trace/access-tracker.ts";
import type { AuditReport } from "./types.ts";

/** What was seen of one traced run, beyond what its report says. */
export interface Observation {
  task: Task;
  /** The files before the run. */
  scan: Scan;
  filesBefore: FilesBefore;
  accesses: Accesses;
  daemons: string[];
  /** The words in its output that show a result replayed from a cache. */
  replayed: string | undefined;
}

export interface Audited {
  report: AuditReport;
  /** Absent if the check did not start, or was interrupted. */
  observation: Observation | undefined;
}
