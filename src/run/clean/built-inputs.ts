import { anchorsOf, matcherOf, splitEntries } from "../../inputs/glob.ts";
import { cleanTasks, withPrerequisites } from "../../registry/graph.ts";
import { taskNamed } from "../../registry/select.ts";
import type { Registry } from "../../registry/types.ts";
import { type NextStep, nextFields } from "../../status/next-step.ts";
import { listOf } from "../../support/text.ts";
import type { Attempt, RunReport, TaskRun } from "../types.ts";

/**
 * A task may list `dist` among its files. Its clean pass then rests on the copy's build, and holds
 * only where the same bytes are on disk. Another clean run would change nothing, so none is advised.
 */
export function withAdviceOnBuiltInputs(
  report: RunReport,
  registry: Registry,
  attempts: ReadonlyMap<string, Attempt>,
): RunReport {
  const tasks = report.tasks.map((row) => {
    const attempt = attempts.get(row.name);
    const run = attempt?.kind === "executed" ? attempt.run : undefined;
    const isLost = run?.clean && run.status === "passed" && row.status !== "passed";
    return isLost ? advised(row, registry, report.judged.kind === "working-tree") : row;
  });
  const changed = tasks.find((row, at) => row !== report.tasks[at]);
  return changed ? { ...report, tasks, ...nextFields(changed.nextStep) } : report;
}

function advised(row: TaskRun, registry: Registry, isWorkingTree: boolean): TaskRun {
  if (!registry.tasks.has(row.name)) return row;
  const task = taskNamed(registry, row.name);
  const entries = splitEntries([...task.files, ...task.optionalFiles]).wanted;
  const builtBy = (outputs: string[]): string[] =>
    entries.filter((entry) => anchorsOf(entry).some(({ base }) => matcherOf(outputs)(base)));
  const builders = withPrerequisites(registry, [task]).filter(
    (need) => need !== task && builtBy(need.outputs).length > 0,
  );
  const [first, ...others] = row.reasons;
  if (!first || builders.length === 0) return row;

  const built = listOf(builders.flatMap(({ outputs }) => builtBy(outputs)));
  const hint = `It passed with the ${built} that was built in the copy, and the one on disk differs. Take it out of "files": "needs" covers it.`;
  const canBuildHere = isWorkingTree && !builders.some((need) => cleanTasks(registry).has(need));
  const names = builders.map(({ name }) => name);
  const step: NextStep | null = canBuildHere
    ? { kind: "run", tasks: names, withNeeds: true }
    : null;
  return { ...row, reasons: [{ ...first, hint }, ...others], ...nextFields(step) };
}
