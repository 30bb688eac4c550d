/**
 * Windows tells a process's start time only through PowerShell, which is slow to start and may be
 * forbidden. A named pipe says as much: it is there for exactly as long as the process that made it.
 */
import { randomBytes } from "node:crypto";
import { closeSync, openSync } from "node:fs";
import { systemCode } from "../../support/errors.ts";

const ID = /^[0-9a-f]{32}$/;

/** Returns the pipe's id, or nothing if none can be made. */
export function openLifePipe(): string | undefined {
  const id = randomBytes(16).toString("hex");
  const server = process.getBuiltinModule("node:net").createServer((socket) => socket.destroy());
  // Without `exclusive`, a cluster's worker would have the primary listen for it.
  server.on("error", () => {}).listen({ path: pathOf(id), exclusive: true });
  return server.unref().listening ? id : undefined;
}

/** Nothing if that cannot be found out. */
export function hasLifePipe(id: string): boolean | undefined {
  // The id comes from a record, and must not name any other pipe or file.
  if (!ID.test(id)) return undefined;
  try {
    closeSync(openSync(pathOf(id), "r"));
    return true;
  } catch (error) {
    // Its owner is too busy to answer, or suspended.
    if (systemCode(error) === "EBUSY") return true;
    return systemCode(error) === "ENOENT" ? false : undefined;
  }
}

function pathOf(id: string): string {
  return `\\\\.\\pipe\\checkpoint-${id}`;
}
