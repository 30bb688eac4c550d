import type { Selection } from "../registry/select.ts";
import type { Assessment, Readiness } from "./assessor.ts";

// Task and profile names hold nothing that a shell would read, so these can be pasted as they are.

export interface NextStep {
  command: string;
  /** Whether a bare `checkpoint run` would take care of it. */
  isRoutine: boolean;
  needsPrerequisites: boolean;
}

/** The command that brings one task nearer to `passed`. */
export function nextStepFor(
  { task, status, deciding }: Assessment,
  prerequisites: Readiness[],
): NextStep {
  const special = (command: string): NextStep => ({
    command,
    isRoutine: false,
    needsPrerequisites: false,
  });
  if (status === "running") return special(`checkpoint run ${task.name} --wait`);
  if (deciding.kind === "abandoned" && deciding.lockedBy)
    return special("checkpoint repair --unlock");

  const unready = prerequisites.filter(({ kind }) => kind !== "ready").map((need) => need.task);
  const disabled = [task, ...unready].find(({ enabled }) => !enabled);
  if (disabled) return special(`checkpoint enable ${disabled.name}`);

  // A manual prerequisite runs only when it is named.
  const named = [...unready.filter(({ manual }) => manual), task];
  const needsPrerequisites = unready.length > 0;
  const command = runCommand(
    named.map(({ name }) => name),
    needsPrerequisites,
  );
  return { command, isRoutine: named.every(({ manual }) => !manual), needsPrerequisites };
}

/** One command for all that is open. */
export function nextStepForAll(
  open: { name: string; step: NextStep }[],
  selection: Selection,
): string | null {
  const routine = open.filter(({ step }) => step.isRoutine);
  if (routine.length === 0) return open[0]?.step.command ?? null;
  if (selection.tasks?.length) {
    const needsPrerequisites = routine.some(({ step }) => step.needsPrerequisites);
    return runCommand(
      routine.map(({ name }) => name),
      needsPrerequisites,
    );
  }
  return selection.profile === undefined
    ? "checkpoint run"
    : `checkpoint run --profile ${selection.profile}`;
}

export function runCommand(names: string[], withNeeds: boolean): string {
  return `checkpoint run ${names.join(" ")}${withNeeds ? " --with-needs" : ""}`;
}
