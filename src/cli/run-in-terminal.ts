import { currentBranch } from "../git/work-tree.ts";
import { isDueToStop } from "../platform/program.ts";
import type { Project } from "../project/project.ts";
import type { StoredProject } from "../project/stored.ts";
import { renderRunSummary, verdictOfRun } from "../render/run.ts";
import { heading } from "../render/status.ts";
import { refuseExtraArguments } from "../run/refusals.ts";
import { run } from "../run/run.ts";
import type { RunOptions } from "../run/types.ts";
import type { Context } from "./context.ts";
import { exitCodeOfRun } from "./exit-code.ts";
import { reportError } from "./report-error.ts";
import { displayMode, RunDisplay } from "./run-display.ts";
import { catchingSignals, exitCodeForSignal, exitSoon, type Interruption } from "./signals.ts";

export interface TerminalRun extends RunOptions {
  extraArguments: string[];
  isQuiet: boolean;
  staged?: boolean | undefined;
  rev?: string | undefined;
}

export async function runInTerminal(context: Context, request: TerminalRun): Promise<number> {
  return catchingSignals(
    async (interruption) => {
      const { signal } = interruption;
      const options = { ...request, ...interruption };
      try {
        if (!request.staged && request.rev === undefined)
          return await runAndShow(context, context.project(), options);
        const { withRunnableContent } = await import("../run/clean/run-in-git.ts");
        return await withRunnableContent(context.folder, context.env, options, (stored) =>
          runAndShow(context, stored.project, options, stored),
        );
      } catch (error) {
        if (!signal.aborted) throw error;
        // Whatever else went wrong, a calling script must learn that we were told to stop.
        if (!isDueToStop(error, signal)) reportError(error, context);
        return exitCodeForSignal(signal.reason);
      } finally {
        if (signal.aborted) exitSoon();
      }
    },
    () => context.progress.erase(),
  );
}

async function runAndShow(
  context: Context,
  found: Project,
  request: TerminalRun & Interruption,
  stored?: StoredProject,
): Promise<number> {
  const project = { ...found, env: environmentForChecks(context) };
  const { extraArguments, tasks = [], signal } = request;
  if (extraArguments.length > 0) refuseExtraArguments(project, tasks, extraArguments);

  const where = {
    root: project.root,
    branch: stored?.label ?? (await currentBranch(project.root)),
  };
  const mode = displayMode(request.isQuiet, request.jobs);
  const display = new RunDisplay(context, mode, heading(where, context.stdout.style));
  signal.addEventListener("abort", () => display.wipeTypedKey());
  const report = await run(project, { ...request, onEvent: display.onEvent }, stored);
  display.close();
  await context.github?.announce(context, report, verdictOfRun(report));
  context.answer(report, (style) => renderRunSummary(report, style, !request.isQuiet));
  return exitCodeOfRun(report, signal);
}

/** Colour only on request: otherwise a check sees the same variables on a terminal as in CI. */
export function environmentForChecks({ env, colour }: Context): NodeJS.ProcessEnv {
  if (!colour) return env;
  const { NO_COLOR: _overruled, ...others } = env;
  return { ...others, FORCE_COLOR: "1", CLICOLOR_FORCE: "1" };
}
