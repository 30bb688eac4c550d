import { Hasher } from "../inputs/hasher.ts";
import { listRuns, readRun, writeRun } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import { sealed } from "../store/record.ts";
import { because } from "../verdict/reasons.ts";
import { verdictOf } from "../verdict/status.ts";

/** Records as interrupted each run whose runner crashed. The caller holds the task's lock. */
export async function closeCrashedRuns(layout: Layout, task: string): Promise<void> {
  for (const name of listRuns(layout, task)) {
    if (name.outcome !== "started" || name.isImported) continue;
    const started = readRun(layout, task, name);
    if (started.kind === "damaged") continue;

    const location = layout.runFile(task, name.runId, "log");
    const read = await new Hasher().hashOne(location);
    const log = read && "hash" in read ? read : undefined;
    const { owner: _gone, ...known } = started.record;
    const ending = {
      result: "unverified" as const,
      logHash: log?.hash ?? null,
      logBytes: log?.size ?? null,
    };
    await writeRun(layout, sealed({ ...known, ...verdictOf([because.interrupted()]), ...ending }));
  }
}
