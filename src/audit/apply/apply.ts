import { isDeepStrictEqual } from "node:util";
import { kindOfFile } from "../../inputs/file-kinds.ts";
import { editRegistry, withEditLock } from "../../project/edit-file.ts";
import type { Project } from "../../project/project.ts";
import { withTaskEntries } from "../../registry/edit/entries.ts";
import { parseRegistry } from "../../registry/load.ts";
import { REGISTRY_PATH, type Task } from "../../registry/types.ts";
import { recordNeededKinds } from "../../store/needed-kinds.ts";
import { CheckpointError } from "../../support/errors.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { Audited } from "../observation.ts";
import { type AuditEdit, type AuditReport, type EditRefusal, FIX_KEYS } from "../types.ts";
import { whyIncomplete } from "./incomplete.ts";
import { Narrower, type Narrowing } from "./narrow.ts";

const INCONCLUSIVE: EditRefusal = {
  code: "inconclusive",
  message: "the check did not run to a pass",
};

/** Edits the registry once, for all the tasks whose trace can be trusted, and adds each `edit`. */
export async function applyAudits(
  project: Project,
  audits: Audited[],
  isDryRun: boolean,
): Promise<AuditReport[]> {
  const refusals = new Map<Audited, EditRefusal | undefined>();
  for (const audited of audits) refusals.set(audited, await refusalOf(audited));
  const complete = audits.flatMap((audited) =>
    refusals.get(audited) ? [] : (audited.observation ?? []),
  );
  const narrower = new Narrower(project.registry, complete);

  const reports: AuditReport[] = [];
  const remainingOf = new Map<string, string[]>();
  for (const audited of audits) {
    const { report, observation } = audited;
    const refusal = refusals.get(audited);
    if (refusal || !observation) {
      reports.push(refused(report, refusal ?? INCONCLUSIVE));
      continue;
    }
    const narrowing = await narrower.narrow(observation);
    reports.push(withEdit(report, observation.task, narrowing, isDryRun));
    remainingOf.set(report.task, narrowing.remaining);
  }
  if (isDryRun) return reports;

  const edited = reports.filter(({ edit }) => edit?.applied);
  await writeEdits(project, edited);
  for (const [task, paths] of remainingOf) {
    const kinds = withoutRepeats(paths.flatMap((path) => kindOfFile(path) ?? []));
    recordNeededKinds(project.layout, task, kinds);
  }
  return reports;
}

function refused(report: AuditReport, refusal: EditRefusal): AuditReport {
  const edit = { applied: false, refusal, add: {}, leftOut: [], kept: [] };
  return { ...report, ok: false, edit };
}

function withEdit(
  report: AuditReport,
  task: Task,
  { leftOut, kept }: Narrowing,
  isDryRun: boolean,
): AuditReport {
  const exclusions = leftOut.flatMap(({ entries }) => entries);
  const add = newEntries(task, report.add, exclusions);
  const applied = !isDryRun && Object.keys(add).length > 0;
  const ok = report.undeclared.every(({ fix }) => applied && fix);
  return { ...report, ok, edit: { applied, refusal: null, add, leftOut, kept } };
}

async function refusalOf({ report, observation }: Audited): Promise<EditRefusal | undefined> {
  if (!observation || report.reasons.length > 0) return INCONCLUSIVE;
  return whyIncomplete(observation, (await observation.scan.current(observation.task)).inputs);
}

function newEntries(task: Task, found: AuditEdit["add"], exclusions: string[]): AuditEdit["add"] {
  const wanted = { ...found, files: [...(found.files ?? []), ...exclusions] };
  const add: AuditEdit["add"] = {};
  for (const key of FIX_KEYS) {
    const entries = withoutRepeats(wanted[key] ?? []).filter((entry) => !task[key].includes(entry));
    if (entries.length > 0) add[key] = entries;
  }
  return add;
}

async function writeEdits({ root, registry }: Project, reports: AuditReport[]): Promise<void> {
  if (reports.length === 0) return;
  await withEditLock(root, () =>
    editRegistry(root, async (old = "") => {
      requireSameTasks(registry.tasks, parseRegistry(old).tasks);
      let text = old;
      for (const { task, edit } of reports) {
        for (const key of FIX_KEYS) text = withTaskEntries(text, task, key, edit?.add[key] ?? []);
      }
      return { contents: text, result: undefined };
    }),
  );
}

/** A trace speaks for the command that was traced, and for the dependents that there were. */
function requireSameTasks(before: ReadonlyMap<string, Task>, now: ReadonlyMap<string, Task>): void {
  if (isDeepStrictEqual(before, now)) return;
  const message = `The tasks in ${REGISTRY_PATH} changed during the audit, so nothing was applied. Audit again.`;
  throw new CheckpointError("audit-failed", message);
}
