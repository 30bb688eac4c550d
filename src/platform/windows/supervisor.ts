/**
 * When a runner is killed, Windows ends its direct children through Node's job object, and nothing
 * below them: `cmd.exe` goes, and the tests that it started stay, with no tree left to find them by.
 * So a check is the child of a supervisor, which is outside that job and ends the whole tree.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { messageOf, systemCode } from "../../support/errors.ts";
import { endTree } from "./end-tree.ts";
import {
  OUTPUT_DESCRIPTOR,
  type SupervisorMessage,
  type SupervisorRequest,
} from "./supervisor-messages.ts";

/** Serves one request, and returns when the runner has let go or died. */
export async function supervise(): Promise<void> {
  let check: ChildProcess | undefined;
  process.once("message", (request: SupervisorRequest) => {
    if (process.connected) check = start(request);
  });
  if (process.connected) await once(process, "disconnect");
  if (check?.pid !== undefined && check.exitCode === null) endTree(check.pid);
}

function start({ file, args, isVerbatim, cwd, env }: SupervisorRequest): ChildProcess | undefined {
  const refuse = (error: unknown): void =>
    tell({ kind: "refused", code: systemCode(error), message: messageOf(error) });
  try {
    return spawn(file, args, {
      cwd,
      env,
      stdio: ["ignore", OUTPUT_DESCRIPTOR, OUTPUT_DESCRIPTOR],
      windowsHide: true,
      windowsVerbatimArguments: isVerbatim,
    })
      .once("error", refuse)
      .once("spawn", () => tell({ kind: "started" }))
      .once("exit", (exitCode, signal) => tell({ kind: "exited", exitCode, signal }));
  } catch (error) {
    refuse(error);
    return undefined;
  } finally {
    // The pipe should end with the check.
    closeSync(OUTPUT_DESCRIPTOR);
  }
}

function tell(message: SupervisorMessage): void {
  // With a callback, a runner that has gone is no error.
  process.send?.(message, undefined, undefined, () => {});
}
