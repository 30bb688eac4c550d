import type { Judged } from "../project/stored.ts";
import type { Selection } from "../registry/select.ts";
import { commandLine } from "../support/text.ts";
import { installLine } from "../verdict/stale-install.ts";
import type { Assessment } from "./assessment.ts";
import type { Readiness } from "./prerequisites.ts";

/** What brings the work nearer to a pass. Later releases may add kinds. */
export type NextStep =
  | RunStep
  | WaitStep
  | { kind: "enable"; task: string }
  | { kind: "unlock" }
  /** Only passes from other platforms are lacking. */
  | { kind: "pull" }
  /** `folder` is relative to the root. */
  | { kind: "install"; argv: string[]; folder: string }
  /** Each of `commands` is git's arguments. */
  | { kind: "git"; commands: string[][]; after: NextStep | null };

export interface RunStep {
  kind: "run";
  /** Without names, it runs what is due. */
  tasks: string[];
  profile?: string;
  withNeeds?: boolean;
  wait?: boolean;
  sign?: boolean;
  clean?: boolean;
  staged?: boolean;
  rev?: string;
}

/** Await a run that is going on, and judge it. Unlike `run --wait`, it never starts the check again. */
export interface WaitStep {
  kind: "wait";
  /** Without names, the demanded tasks. */
  tasks: string[];
  profile?: string | undefined;
  clean?: boolean | undefined;
  staged?: boolean | undefined;
  rev?: string | undefined;
}

export interface NextFields {
  /** `nextStep`, as a command to type. */
  next: string | null;
  nextStep: NextStep | null;
}

export function nextFields(nextStep: NextStep | null): NextFields {
  return { next: nextStep && commandFor(nextStep), nextStep };
}

/** Task and profile names hold nothing that a shell would read, so they need no quotes. */
function commandFor(step: NextStep): string {
  switch (step.kind) {
    case "run": {
      const { tasks, profile, withNeeds, wait, sign, clean, staged, rev } = step;
      const flags = [
        clean && "--clean",
        staged && "--staged",
        rev && `--rev ${rev}`,
        profile && `--profile ${profile}`,
        withNeeds && "--with-needs",
        wait && "--wait",
        sign && "--sign KEY",
      ];
      return ["checkpoint run", ...tasks, ...flags].filter(Boolean).join(" ");
    }
    case "wait": {
      const { tasks, profile, clean, staged, rev } = step;
      const flags = [
        clean && "--clean",
        staged && "--staged",
        rev && `--rev ${rev}`,
        profile && `--profile ${profile}`,
      ];
      return ["checkpoint verify", ...tasks, ...flags, "--wait"].filter(Boolean).join(" ");
    }
    case "enable":
      return `checkpoint enable ${step.task}`;
    case "unlock":
      return "checkpoint repair --unlock";
    case "pull":
      return "checkpoint pull";
    case "install":
      return installLine(step);
    case "git": {
      const commands = step.commands.map((args) => commandLine(["git", ...args]));
      return [...commands, ...(step.after ? [commandFor(step.after)] : [])].join(" && ");
    }
  }
}

/** The step that brings one task nearer to `passed`. */
export function nextStepFor(
  { task, status, deciding, cleanRun, awaiting, runsOnlyOn }: Assessment,
  prerequisites: Readiness[],
): NextStep {
  if (status === "running") return { kind: "run", tasks: [task.name], wait: true };
  if (deciding.kind === "abandoned" && deciding.lockedBy) return { kind: "unlock" };
  if (task.enabled && (awaiting.length > 0 || runsOnlyOn)) return { kind: "pull" };

  const unready = prerequisites.filter(({ kind }) => kind !== "ready").map((need) => need.task);
  const disabled = [task, ...unready].find(({ enabled }) => !enabled);
  if (disabled) return { kind: "enable", task: disabled.name };

  // A manual prerequisite runs only when it is named.
  const named = [...unready.filter(({ manual }) => manual), task];
  const tasks = named.map(({ name }) => name);
  if (cleanRun === "by-flag") return { kind: "run", tasks, clean: true };
  return { kind: "run", tasks, withNeeds: !cleanRun && unready.length > 0 };
}

/** Whether the step is just to run its own task, which goes without saying. */
export function isPlainRun(step: NextStep | null | undefined): step is RunStep {
  return runsOneTask(step) && !step.clean;
}

function runsOneTask(step: NextStep | null | undefined): step is RunStep {
  return step?.kind === "run" && step.tasks.length === 1 && !step.wait && !step.sign;
}

/** The same step for a commit or the index, where every run is clean and builds what it needs. */
export function aimedAt(step: NextStep | null, judged: Judged): NextStep | null {
  if (step?.kind !== "run" || judged.kind === "working-tree") return step;
  const { clean: _implied, withNeeds: _alsoImplied, ...rest } = step;
  if (judged.kind === "index") return { ...rest, staged: true };
  return { ...rest, rev: judged.commit.slice(0, 12) };
}

/** One step for all that is open: a run of what needs nothing more, or else the first task's step. */
export function nextStepForAll(
  open: { manual: boolean; step: NextStep }[],
  { tasks, profile, clean }: Selection & { clean?: boolean | undefined },
): NextStep | null {
  const isRun = clean ? runsOneTask : isPlainRun;
  const runs = open.flatMap(({ manual, step }) => (!manual && isRun(step) ? [step] : []));
  if (runs.length === 0)
    return (open.find(({ step }) => step.kind !== "pull") ?? open[0])?.step ?? null;
  if (!tasks?.length)
    return { kind: "run", tasks: [], ...(profile && { profile }), ...(clean && { clean }) };
  return {
    kind: "run",
    tasks: runs.flatMap((step) => step.tasks),
    withNeeds: runs.some((step) => step.withNeeds),
    ...(clean && { clean }),
  };
}
