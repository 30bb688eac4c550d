import { fstatSync, type Stats } from "node:fs";
import { currentBranch } from "../git/work-tree.ts";
import { isDueToStop } from "../platform/program.ts";
import { heading } from "../render/status.ts";
import { watch } from "../run/watch/watch.ts";
import type { Context } from "./context.ts";
import { environmentForChecks, type TerminalRun } from "./run-in-terminal.ts";
import { catchingSignals, exitCodeForSignal, exitSoon } from "./signals.ts";
import { WatchDisplay } from "./watch-display.ts";

/** It never exits 0: a watch that has ended vouches for nothing. */
export async function watchInTerminal(context: Context, request: TerminalRun): Promise<number> {
  const project = { ...context.project(), env: environmentForChecks(context) };
  const where = { root: project.root, branch: await currentBranch(project.root) };
  const display = new WatchDisplay(context, heading(where, context.stdout.style), request.isQuiet);

  const outputFile = fileOfStdout();
  // As under `| head`, where nobody would be left to end the watch.
  const readerLeft = new AbortController();
  process.stdout.on("error", () => readerLeft.abort("SIGHUP"));
  return catchingSignals(
    async ({ signal: interrupted, killSignal }) => {
      const signal = AbortSignal.any([interrupted, readerLeft.signal]);
      try {
        await watch(project, {
          ...request,
          signal,
          killSignal,
          outputFile,
          onEvent: display.onEvent,
        });
      } catch (error) {
        if (!isDueToStop(error, signal)) throw error;
      } finally {
        display.close();
      }
      exitSoon();
      return exitCodeForSignal(signal.reason);
    },
    () => display.erase(),
  );
}

function fileOfStdout(): Stats | undefined {
  try {
    const stats = fstatSync(process.stdout.fd);
    return stats.isFile() ? stats : undefined;
  } catch {
    // On Windows, a handle that can be written need not answer this.
    return undefined;
  }
}
