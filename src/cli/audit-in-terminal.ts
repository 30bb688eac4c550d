import { audit, auditAll } from "../audit/audit.ts";
import type { AuditOptions } from "../audit/types.ts";
import { currentBranch } from "../git/work-tree.ts";
import { renderAudit, renderAuditAll } from "../render/audit.ts";
import { heading } from "../render/status.ts";
import type { Context } from "./context.ts";
import { displayMode, RunDisplay } from "./run-display.ts";
import { catchingSignals, exitCodeForSignal } from "./signals.ts";

export interface TerminalAudit {
  /** Without one, all are audited. */
  task: string | undefined;
  apply: AuditOptions["apply"];
  timeoutMs: number | undefined;
  isQuiet: boolean;
}

export async function auditInTerminal(
  context: Context,
  { task, apply, timeoutMs, isQuiet }: TerminalAudit,
): Promise<number> {
  const project = context.project();
  const where = { root: project.root, branch: await currentBranch(project.root) };
  const mode = displayMode(isQuiet);
  const display = new RunDisplay(context, mode, heading(where, context.stdout.style));

  return catchingSignals(async (interruption) => {
    let running: string | undefined;
    const endOutput = (hasPassed: boolean): void => {
      if (running !== undefined) display.endOutput(running, hasPassed);
      running = undefined;
    };
    const options: AuditOptions = {
      ...interruption,
      apply,
      timeoutMs,
      onEvent(event) {
        if (event.kind === "started") running = event.task;
        return display.onEvent(event);
      },
      onAudited: ({ reasons }) => endOutput(reasons.length === 0),
    };
    const auditing =
      task === undefined ? auditAll(project, options) : audit(project, task, options);
    const report = await auditing.finally(() => endOutput(false));
    display.close();
    context.answer(report, (style) =>
      "audits" in report ? renderAuditAll(report, style) : renderAudit(report, style),
    );
    if (interruption.signal.aborted) return exitCodeForSignal(interruption.signal.reason);
    return report.ok ? 0 : 1;
  });
}
