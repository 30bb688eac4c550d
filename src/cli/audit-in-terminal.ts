import { audit } from "../audit/audit.ts";
import { currentBranch } from "../git/work-tree.ts";
import { renderAudit } from "../render/audit.ts";
import { heading } from "../render/status.ts";
import type { Context } from "./context.ts";
import { RunDisplay } from "./run-display.ts";
import { catchingSignals, exitCodeForSignal } from "./signals.ts";

export interface TerminalAudit {
  task: string;
  timeoutMs: number | undefined;
  isQuiet: boolean;
}

export async function auditInTerminal(
  context: Context,
  { task, timeoutMs, isQuiet }: TerminalAudit,
): Promise<number> {
  const project = context.project();
  const where = { root: project.root, branch: await currentBranch(project.root) };
  const mode = isQuiet ? "quiet" : "streamed";
  const display = new RunDisplay(context, mode, heading(where, context.stdout.style));

  return catchingSignals(async (interruption) => {
    const options = { ...interruption, timeoutMs, onEvent: display.onEvent };
    const report = await audit(project, task, options).catch((error: unknown) => {
      display.endOutput(task.normalize(), false);
      throw error;
    });
    display.endOutput(report.task, report.reasons.length === 0);
    display.close();
    context.answer(report, (style) => renderAudit(report, style));
    if (interruption.signal.aborted) return exitCodeForSignal(interruption.signal.reason);
    return report.ok ? 0 : 1;
  });
}
