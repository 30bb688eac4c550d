import type { ScanObserver } from "../inputs/hasher.ts";
import type { Project } from "../project/project.ts";
import { withCachedScan } from "../project/scans.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import { Assessor } from "./assessor.ts";
import { lockFindings } from "./locks.ts";
import { type Narrowable, narrowableTasks } from "./narrowable.ts";
import { reportOn, type StatusReport } from "./status-report.ts";

export type StatusOptions = Selection & ScanObserver;

/** The verdicts of the named tasks, or of all. Files whose stat is unchanged are not read again. */
export async function status(
  project: Project,
  options: StatusOptions = {},
): Promise<StatusReport & Narrowable> {
  const { registry } = project;
  const shown = options.tasks?.length
    ? demandedTasks(registry, options)
    : [...registry.tasks.values()];
  const report = await withCachedScan(project, options, (scan) =>
    reportOn(new Assessor(project, scan), shown, options),
  );
  const names = shown.map(({ name }) => name);
  const findings = [...report.findings, ...lockFindings(project.layout, names)];
  const narrowable = narrowableTasks(project.layout, report.tasks);
  return { ...report, findings, ...(narrowable.length > 0 && { narrowable }) };
}
