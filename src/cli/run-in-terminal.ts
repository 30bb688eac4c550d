import { currentBranch } from "../git/work-tree.ts";
import type { Project } from "../project/project.ts";
import { run } from "../project/run/index.ts";
import { refuseExtraArguments } from "../project/run/refusals.ts";
import type { RunOptions } from "../project/run/types.ts";
import { renderRunSummary, verdictOfRun } from "../render/run.ts";
import { heading } from "../render/status.ts";
import type { Context } from "./context.ts";
import { exitCodeOfRun } from "./exit-code.ts";
import { type DisplayMode, RunDisplay } from "./run-display.ts";
import { catchingSignals, exitSoon } from "./signals.ts";

export interface TerminalRun extends RunOptions {
  extraArguments: string[];
  isQuiet: boolean;
}

export async function runInTerminal(context: Context, request: TerminalRun): Promise<number> {
  const project = context.colour ? askingForColour(context.project()) : context.project();
  const { extraArguments, tasks = [] } = request;
  if (extraArguments.length > 0) refuseExtraArguments(project, tasks, extraArguments);

  const where = { root: project.root, branch: await currentBranch(project.root) };
  const display = new RunDisplay(context, modeOf(request), heading(where, context.stdout.style));
  return catchingSignals(async (interruption) => {
    interruption.signal.addEventListener("abort", () => display.wipeTypedKey());
    const report = await run(project, { ...request, ...interruption, onEvent: display.onEvent });
    display.close();
    await context.github?.announce(context, report, verdictOfRun(report));
    context.answer(report, (style) => renderRunSummary(report, style, !request.isQuiet));
    if (interruption.signal.aborted) exitSoon();
    return exitCodeOfRun(report, interruption.signal);
  });
}

function modeOf({ isQuiet, jobs = 1 }: TerminalRun): DisplayMode {
  if (isQuiet) return "quiet";
  return jobs > 1 ? "labelled" : "streamed";
}

/** Only on request: otherwise a check sees the same variables on a terminal as in CI. */
function askingForColour(project: Project): Project {
  const { NO_COLOR: _overruled, ...env } = project.env;
  return { ...project, env: { ...env, FORCE_COLOR: "1", CLICOLOR_FORCE: "1" } };
}
