import * as z from "zod";
import { checkedArguments } from "../../library/arguments.ts";
import type { Project } from "../../project/project.ts";
import { renderRunSummary, verdictOfRun } from "../../render/run.ts";
import { heading } from "../../render/status.ts";
import { createStyle } from "../../render/style.ts";
import { asLines } from "../../render/text.ts";
import { withRunnableContent } from "../../run/clean/run-in-git.ts";
import { logRefusal, refuseExtraArguments } from "../../run/refusals.ts";
import { run } from "../../run/run.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { Tool } from "./tool.ts";
import { verdictSummary } from "./verdict-summary.ts";

/** So that one request cannot flush every earlier refusal out of history. */
const MOST_NAMES_LOGGED = 10;

const input = z.strictObject({
  tasks: z.array(z.string()).optional().describe("Names of registered tasks"),
  clean: z
    .boolean()
    .optional()
    .describe("Run in a copy that holds only the inputs; edits meanwhile do not spoil it"),
  staged: z.boolean().optional().describe("Run in a clean copy of git's index"),
  rev: z.string().min(1).optional().describe("Run in a clean copy of this commit"),
});

export const runTool: Tool = {
  name: "run",
  description:
    "Run registered checks by name, exactly as they are registered, and record the results. It takes " +
    "no command, argument, path or variable. Without names it runs whatever is due, prerequisites " +
    "included; with names, also name any prerequisite that is not ready. Manual tasks are refused.",
  annotations: { readOnlyHint: false },
  input,

  async call(given, { project, profile, signal, killSignal, onEvent }) {
    const choices = checkedOrRefused(project, given);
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

/** An older commit may have the task that deploys, from before it was marked manual. */
function withManualTasksOf({ registry }: Project, older: Project): Project {
  const tasks = new Map(older.registry.tasks);
  for (const [name, task] of tasks) {
    if (registry.tasks.get(name)?.manual) tasks.set(name, { ...task, manual: true });
  }
  return { ...older, registry: { ...older.registry, tasks } };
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
