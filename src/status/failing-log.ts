import { findLog, readLogEnd } from "../history/log.ts";
import type { Project } from "../project/project.ts";
import type { TaskStatus } from "./status-report.ts";

const EXCERPT = { lines: 30, mostBytes: 16_000 };

/** The end of the first failed task's log that is intact and not empty. */
export async function firstFailingLog(
  project: Project,
  tasks: readonly TaskStatus[],
): Promise<{ task: string; text: string } | undefined> {
  for (const { name, status, run, latest } of tasks) {
    if (status !== "failed" || !run) continue;
    // A missing log is among the task's reasons already.
    const log = await findLog(project, name, latest ? undefined : run.runId).catch(() => undefined);
    const text = log?.condition === "intact" ? readLogEnd(log, EXCERPT).text : "";
    if (text.trim() !== "") return { task: name, text };
  }
  return undefined;
}
