import type { Project } from "../../project/project.ts";
import { quotedOutput } from "../../render/log-excerpt.ts";
import { type VerdictWords, verdictOf } from "../../render/verdict.ts";
import { firstFailingLog } from "../../status/failing-log.ts";
import type { StatusReport } from "../../status/status-report.ts";

const ROOM_FOR_OUTPUT = 6000;

/** What the text says and the JSON lacks. Claude Code and Codex show the model only the JSON. */
export interface VerdictSummary {
  verdict: string;
  /** The quoted end of the first failed task's log. */
  failingOutput: string | null;
}

export async function verdictSummary(
  project: Project,
  report: StatusReport,
  { word, summary }: VerdictWords = verdictOf(report),
): Promise<VerdictSummary> {
  const log = await firstFailingLog(project, report.tasks);
  const output = log && quotedOutput(log.task, log.text, ROOM_FOR_OUTPUT);
  return { verdict: `${word}: ${summary}`, failingOutput: output?.join("\n") ?? null };
}
