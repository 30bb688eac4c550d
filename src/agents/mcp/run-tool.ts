import * as z from "zod";
import { checkedArguments } from "../../library/arguments.ts";
import type { Project } from "../../project/project.ts";
import {
  renderCancelled,
  renderDetached,
  verdictOfCancel,
  verdictOfDetached,
} from "../../render/long-runs.ts";
import { renderRunSummary, verdictOfRun } from "../../render/run.ts";
import { heading } from "../../render/status.ts";
import { createStyle } from "../../render/style.ts";
import { asLines } from "../../render/text.ts";
import { cancel } from "../../run/cancel.ts";
import { withRunnableContent } from "../../run/clean/run-in-git.ts";
import { startDetached } from "../../run/detach/start.ts";
import { withManualTasksOf } from "../../run/manual-tasks.ts";
import { logRefusal, refuseExtraArguments } from "../../run/refusals.ts";
import { run } from "../../run/run.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { ToolAnswer } from "./results.ts";
import type { Tool, ToolContext } from "./tool.ts";
import { verdictSummary } from "./verdict-summary.ts";

/** So that one request cannot flush every earlier refusal out of history. */
const MOST_NAMES_LOGGED = 10;

const input = z
  .strictObject({
    tasks: z
      .array(z.string())
      .optional()
      .describe("Names of registered tasks, or patterns such as *:test"),
    detach: z
      .boolean()
      .optional()
      .describe("Return once the run has started, and let it go on in the background"),
    cancel: z
      .boolean()
      .optional()
      .describe("Start nothing, and end the runs of these tasks, or all runs"),
    clean: z
      .boolean()
      .optional()
      .describe("Run in a copy that holds only the inputs; edits meanwhile do not spoil it"),
    staged: z.boolean().optional().describe("Run in a clean copy of git's index"),
    rev: z.string().min(1).optional().describe("Run in a clean copy of this commit"),
  })
  .refine(
    ({ cancel, tasks: _any, ...others }) => !cancel || !Object.values(others).some(Boolean),
    "cancel takes nothing but tasks",
  );

export const runTool: Tool = {
  name: "run",
  description:
    "Run registered checks by name, exactly as they are registered, and record the results. It takes " +
    "no command, argument, path or variable. Without names it runs whatever is due, prerequisites " +
    "included; with names, also name any prerequisite that is not ready. Manual tasks are refused. " +
    "Clients cancel a call after 60 seconds, which ends the checks. If they may take that long, or you " +
    "do not know, pass detach, and then call status with waitSeconds until nothing is running.",
  annotations: { readOnlyHint: false },
  input,

  async call(given, context) {
    const { project, profile, signal, killSignal, onEvent } = context;
    const { detach, cancel, ...choices } = checkedOrRefused(project, given);
    if (cancel) return cancelRuns(choices, context);
    if (detach) return runDetached(choices, context);
    const options = { ...choices, profile, signal, killSignal, onEvent, refuseManual: true };
    const report =
      choices.staged || choices.rev !== undefined
        ? await withRunnableContent(project.root, project.env, choices, (stored) =>
            run(withManualTasksOf(project, stored.project), options, stored),
          )
        : await run(project, options);
    const summary = await verdictSummary(project, report, verdictOfRun(report));
    const output = summary.failingOutput === null ? [] : [summary.failingOutput, ""];
    const style = createStyle(false);
    const text = asLines([heading(report, style), "", ...output]) + renderRunSummary(report, style);
    return { document: report, text, summary, isError: !report.ok };
  },
};

type Choices = Omit<z.infer<typeof input>, "detach" | "cancel">;

async function runDetached(
  choices: Choices,
  { project, profile, signal }: ToolContext,
): Promise<ToolAnswer> {
  const place = { folder: project.root, env: project.env };
  const report = await startDetached(place, { ...choices, profile, refuseManual: true }, signal);
  const { word, summary } = verdictOfDetached(report);
  const advice = report.detached ? " Call status with waitSeconds until nothing is running." : "";
  return {
    document: report,
    text: renderDetached(report, createStyle(false)),
    summary: { verdict: `${word}: ${summary}${advice}`, failingOutput: null },
    isError: report.detached ? report.tasks.some(({ refusal }) => refusal) : !report.ok,
  };
}

async function cancelRuns(
  { tasks }: Choices,
  { project, signal }: ToolContext,
): Promise<ToolAnswer> {
  const report = await cancel(project, { tasks, signal });
  const { word, summary } = verdictOfCancel(report);
  return {
    document: report,
    text: renderCancelled(report, createStyle(false)),
    summary: { verdict: `${word}: ${summary}`, failingOutput: null },
    isError: !report.ok,
  };
}

function checkedOrRefused(project: Project, given: unknown): z.infer<typeof input> {
  const { tasks, ...others }: Record<string, unknown> = { ...Object(given) };
  const names = [tasks]
    .flat()
    .filter((name) => typeof name === "string")
    .slice(0, MOST_NAMES_LOGGED);
  // Only the keys are logged: the values may be secrets that we know nothing of.
  const extra = Object.keys(others).filter((key) => !Object.hasOwn(input.shape, key));
  if (extra.length > 0) refuseExtraArguments(project, names, extra);
  try {
    return checkedArguments(input, given, "run");
  } catch (error) {
    if (error instanceof CheckpointError) logRefusal(project, names[0] ?? "", error);
    throw error;
  }
}
