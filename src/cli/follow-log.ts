import { followLog, liveRuns } from "../history/follow.ts";
import type { Context } from "./context.ts";

/** Prints logs as they grow, until their runs have ended. Says whether there was any run to follow. */
export async function followInTerminal(
  context: Context,
  { task, tail }: { task: string | undefined; tail: number | undefined },
): Promise<boolean> {
  const project = context.project();
  let hasFollowed = false;
  for await (const run of liveRuns(project, task)) {
    if (hasFollowed) context.stdout.endLine();
    if (task === undefined) context.stderr.line(`The log of ${run.task}:`);
    for await (const chunk of followLog(project, run, hasFollowed ? undefined : tail)) {
      await context.stdout.stream(chunk);
      if (context.stdout.isClosed) return true;
    }
    hasFollowed = true;
  }
  return hasFollowed;
}
