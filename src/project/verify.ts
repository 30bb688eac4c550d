import type { Watcher } from "../inputs/hasher.ts";
import { Scan } from "../inputs/scan.ts";
import { StatCache } from "../inputs/stat-cache.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import { Assessor } from "./assessor.ts";
import type { Project } from "./project.ts";
import { reportOn, type StatusReport } from "./status-report.ts";

export type VerifyOptions = Selection & Watcher;

/** The gate. It reads every input and log anew, and trusts no cache. */
export function verify(project: Project, options: VerifyOptions = {}): Promise<StatusReport> {
  const assessor = new Assessor(project, new Scan(project, new StatCache(), options));
  return reportOn(assessor, demandedTasks(project.registry, options), options);
}
