import { findLog, logDocument, streamLog, taskOfInterest } from "../history/log.ts";
import { renderJson } from "../render/json.ts";
import { conditionWarning, otherRunDecides } from "../render/log.ts";
import { decidingRunId } from "../status/deciding-log.ts";
import type { Context } from "./context.ts";

const MOST_BYTES_IN_JSON = 16 * 2 ** 20;

export interface LogRequest {
  task: string | undefined;
  runId: string | undefined;
  tail: number | undefined;
}

export async function logInTerminal(
  context: Context,
  { task, runId, tail }: LogRequest,
): Promise<void> {
  const project = context.project();
  const log = await findLog(project, task ?? taskOfInterest(project, runId), runId);
  const deciding = await decidingRunId(project, log.task);
  if (context.isJson) {
    const document = logDocument(log, deciding, { lines: tail, mostBytes: MOST_BYTES_IN_JSON });
    context.stdout.write(renderJson(document));
  } else {
    if (task === undefined) context.stderr.line(`The log of ${log.task}:`);
    for await (const chunk of streamLog(log, tail)) {
      await context.stdout.stream(chunk);
      if (context.stdout.isClosed) break;
    }
  }
  // Last, so that they are not scrolled away.
  const warnings = [runId === undefined && otherRunDecides(log, deciding), conditionWarning(log)];
  for (const warning of warnings) if (warning) context.warn(warning);
}
