import type { ServerContext } from "@modelcontextprotocol/server";
import type { RunEvent } from "../../run/types.ts";
import { formatDuration } from "../../support/duration.ts";

const HEARTBEAT_MS = 2000;

/** Tells a client that asked for it how a run is going, so that it keeps waiting for a long one. */
export async function withProgress<T>(
  { _meta, notify, signal }: ServerContext["mcpReq"],
  work: (onEvent: (event: RunEvent) => void) => Promise<T>,
): Promise<T> {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  const send = (message: string): void => {
    // A check takes a while to end, and a client reports progress for a cancelled call as an error.
    if (progressToken === undefined || signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    // If the client has gone, the request's signal says so.
    notify({ method: "notifications/progress", params }).catch(() => {});
  };

  let running: { task: string; since: number } | undefined;
  const heartbeat = setInterval(() => {
    if (!running) return send("reading the inputs");
    send(`${running.task} has run for ${formatDuration(Date.now() - running.since)}`);
  }, HEARTBEAT_MS);
  try {
    return await work((event) => {
      if (event.kind === "started") {
        running = { task: event.task, since: Date.now() };
        send(`${event.task} started`);
      } else if (event.kind === "finished") {
        running = undefined;
        send(`${event.task}: ${event.run.status}`);
      }
    });
  } finally {
    clearInterval(heartbeat);
  }
}
