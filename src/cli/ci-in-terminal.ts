import { appendFileSync } from "node:fs";
import { ci } from "../ci/ci.ts";
import { wholeMatrixOf } from "../ci/matrix.ts";
import type { CiOptions, CiReport } from "../ci/types.ts";
import { labelWouldHelp, WAIVER_LABEL } from "../ci/waivers.ts";
import type { Project } from "../project/project.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { remarkText } from "../render/ci.ts";
import { renderJson } from "../render/json.ts";
import { formatOfFile } from "../render/report/formats.ts";
import { renderReport } from "../render/report/index.ts";
import { verdictOf } from "../render/verdict.ts";
import { renderVerify } from "../render/verify.ts";
import { describe } from "../report/describe.ts";
import { saveReport } from "../report/save.ts";
import { writeFailure } from "../store/durable.ts";
import { CheckpointError } from "../support/errors.ts";
import type { Context } from "./context.ts";
import { displayMode, RunDisplay } from "./run-display.ts";
import { catchingSignals, exitCodeForSignal, exitSoon } from "./signals.ts";

export function ciInTerminal(
  context: Context,
  options: CiOptions,
  { reportFile, isQuiet }: { reportFile: string | undefined; isQuiet: boolean },
): Promise<number> {
  const project = context.project();
  const ofWork = new RunDisplay(context, displayMode(isQuiet, options.jobs), "Running the checks");
  const ofBase = new RunDisplay(
    context,
    "quiet",
    "\nRunning the merge base's tests, for a baseline",
  );

  const answer = async (report: CiReport, checked: Project): Promise<number> => {
    context.progress.stop();
    if (!context.isJson) context.stdout.line("");
    for (const remark of report.remarks) context.warn(remarkText(remark));
    if (reportFile) {
      const text = renderReport(await describe(checked, report), formatOfFile(reportFile) ?? "md");
      await saveReport(project, reportFile, text);
    }
    await context.github?.announce(context, report, verdictOf(report), checked);
    context.answer(report, (style) => renderVerify(report, style, false, labelHint(report)));
    return report.ok ? 0 : 1;
  };
  return catchingSignals(async (interruption) => {
    try {
      return await ci(
        project,
        { ...options, ...interruption, onEvent: ofWork.onEvent, onBaseEvent: ofBase.onEvent },
        answer,
      );
    } catch (error) {
      if (!interruption.signal.aborted) throw error;
      exitSoon();
      return exitCodeForSignal(interruption.signal.reason);
    }
  });
}

function labelHint({ findings }: CiReport): string[] {
  return labelWouldHelp(findings) ? [`On a pull request, the label ${WAIVER_LABEL} does that`] : [];
}

/** On one line, as a job's output has to be. */
export function printPlan(context: Context, profile: string | undefined): number {
  const { include } = wholeMatrixOf(context.project().registry, { profile });
  if (include.length === 0) {
    throw new CheckpointError(
      "usage",
      `No demanded task in ${REGISTRY_PATH} can run unattended, so there is no job to plan.`,
    );
  }
  const matrix = renderJson({ include }, 0);
  const outputs = context.env.GITHUB_OUTPUT;
  try {
    if (outputs) appendFileSync(outputs, `matrix=${matrix}`);
  } catch (error) {
    throw writeFailure("GITHUB_OUTPUT", error);
  }
  context.stdout.write(matrix);
  return 0;
}
