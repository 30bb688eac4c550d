import { currentBranch } from "../git/work-tree.ts";
import { findGuide } from "../guides/files.ts";
import { isWrittenIn } from "../guides/template.ts";
import { type NoteFields, noteFields } from "../project/note.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import type { Reason, RunRecord, Status } from "../store/record.ts";
import type { Finding } from "../verdict/findings.ts";
import type { Assessor } from "./assessor.ts";
import { type NextFields, nextFields, nextStepFor, nextStepForAll } from "./next-step.ts";

export interface TaskStatus extends NextFields {
  name: string;
  status: Status;
  /** By the registry, or by the profile if one is chosen. */
  required: boolean;
  /** Whether `ok` depends on it: it was named, or none was and it is required. */
  demanded: boolean;
  description: string | null;
  reasons: Reason[];
  /** The other platforms whose passes are all that it lacks. */
  awaiting: string[];
  /** The run that decides. */
  run: RunRecord | null;
  /** False where an earlier run decides, whose log is in history. */
  latest: boolean;
  /** With `shareWorktrees`, the other worktree in which that run was made. */
  worktree: string | null;
  /** Whether `pull` brought that run. Its environment is then not compared with this machine's. */
  imported: boolean;
  /** The path of its guide, once someone has written in it. Looked up only for a task that is not `passed`. */
  guide: string | null;
}

/** What `status`, `verify` and `run` answer. It is their JSON, too. */
export interface StatusReport extends NoteFields, NextFields {
  version: 1;
  root: string;
  branch: string | null;
  profile: string | null;
  /** How the demanded tasks were chosen. */
  selection: "required" | "profile" | "named";
  /**
   * Something is demanded, all of it is `passed`, and no finding blocks. For `run`, a task that is
   * only `awaiting` other platforms will do.
   */
  ok: boolean;
  tasks: TaskStatus[];
  findings: Finding[];
}

export async function reportOn(
  assessor: Assessor,
  shown: readonly Task[],
  selection: Selection,
): Promise<StatusReport> {
  const { root, registry, layout, demandsClean, demandsOnlyHere } = assessor.project;
  const required = new Set(demandedTasks(registry, { profile: selection.profile }));
  const demanded = new Set(demandedTasks(registry, selection));
  const rows = await Promise.all(
    shown.map(async (task) => {
      const assessment = await assessor.assess(task);
      const isOpen = assessment.status !== "passed";
      const step = isOpen
        ? nextStepFor(assessment, await assessor.prerequisites.blocking(task))
        : undefined;
      const found = isOpen ? await findGuide(root, task.name, selection.profile) : undefined;
      return {
        ...assessment,
        step,
        guide: found?.guide && isWrittenIn(found.guide.body, task.name) ? found.guide.path : null,
      };
    }),
  );

  const open = rows.flatMap(({ task, step, awaiting }) =>
    step && demanded.has(task) && !(demandsOnlyHere && awaiting.length > 0)
      ? [{ manual: task.manual, step }]
      : [],
  );
  const branch = await currentBranch(root);
  return {
    version: 1,
    root,
    branch,
    profile: selection.profile ?? null,
    selection: kindOf(selection),
    ok: demanded.size > 0 && open.length === 0,
    ...nextFields(nextStepForAll(open, { ...selection, clean: demandsClean })),
    tasks: rows.map(
      ({ task, status, step, reasons, awaiting, run, imported, deciding, guide }) => ({
        name: task.name,
        status,
        required: required.has(task),
        demanded: demanded.has(task),
        description: task.description ?? null,
        ...nextFields(step ?? null),
        reasons,
        awaiting,
        run,
        latest: deciding.kind !== "finished" || deciding.isLatest,
        worktree: run && layout.otherWorktreeOf(task.name, run.runId),
        imported,
        guide,
      }),
    ),
    findings: rows.flatMap(({ findings }) => findings),
    ...noteFields(assessor.project, branch),
  };
}

/** Whether an input is absent, and no prerequisite is yet to build it. */
export function lacksInputs({ reasons, nextStep }: TaskStatus): boolean {
  const isLacking = reasons.some(({ code }) => code === "input-missing");
  return isLacking && nextStep?.kind === "run" && !nextStep.withNeeds;
}

function kindOf({ tasks, profile }: Selection): StatusReport["selection"] {
  if (tasks?.length) return "named";
  return profile === undefined ? "required" : "profile";
}
