import { renderCancelled, renderDetached } from "../render/long-runs.ts";
import { cancel } from "../run/cancel.ts";
import { isDetachedRunner, serveDetached } from "../run/detach/runner.ts";
import { startDetached } from "../run/detach/start.ts";
import type { Context } from "./context.ts";
import { exitCodeOfRun } from "./exit-code.ts";
import { environmentForChecks, type TerminalRun } from "./run-in-terminal.ts";
import { catchingSignals, unlessInterrupted } from "./signals.ts";

export async function detachInTerminal(context: Context, request: TerminalRun): Promise<number> {
  const { folder } = context;
  if (isDetachedRunner(context.env)) {
    await catchingSignals((interruption) => serveDetached(folder, context.env, interruption));
    return 0;
  }

  const env = environmentForChecks(context);
  return unlessInterrupted(async (signal) => {
    const report = await startDetached({ folder, env }, request, signal);
    context.answer(report, (style) => renderDetached(report, style));
    if (!report.detached) return exitCodeOfRun(report, signal);
    return report.tasks.some(({ refusal }) => refusal) ? 1 : 0;
  });
}

export async function cancelInTerminal(
  context: Context,
  tasks: readonly string[],
): Promise<number> {
  const report = await cancel(context.project(), { tasks });
  context.answer(report, (style) => renderCancelled(report, style));
  return report.ok ? 0 : 1;
}
