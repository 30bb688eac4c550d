import { listNotCheckedOut } from "../git/absent.ts";
import { currentCommit } from "../git/work-tree.ts";
import { changesBetween } from "../inputs/changes.ts";
import type { Scan } from "../inputs/scan.ts";
import type { Unreadable } from "../inputs/unreadable.ts";
import { type Project, projectAt } from "../project/project.ts";
import { cachedScan } from "../project/scans.ts";
import type { StoredProject } from "../project/stored.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { taskNamed } from "../registry/select.ts";
import type { Registry, Task } from "../registry/types.ts";
import { aimedAt, type NextFields, type NextStep, nextFields } from "../status/next-step.ts";
import type { Reason } from "../store/record.ts";
import { CheckpointError } from "../support/errors.ts";
import { listOf } from "../support/text.ts";
import type { VerifyReport } from "./verify.ts";

interface OnDisk {
  registry: Registry;
  scan: Scan;
}

/** How a task's files on disk differ from the judged ones. */
interface Gap {
  differs: boolean;
  differsInLineEndings: boolean;
  hasMoreOnDisk: boolean;
  submodule: Unreadable["submodule"];
}

/** A plain `run` checks the working tree, so where that differs the advice is a clean run. */
export async function withAdvice(
  report: VerifyReport,
  { project, judged, label }: StoredProject,
  scan: Scan,
): Promise<VerifyReport> {
  const open = report.tasks.filter(({ status }) => status !== "passed");
  if (open.length === 0) return report;
  const disk = projectOnDisk(project);
  const gaps = new Map<string, Gap>();
  for (const { name } of open) gaps.set(name, await gapOf(name, project.registry, scan, disk));

  const isSparse = (await listNotCheckedOut(project.root)).some((path) => !path.endsWith("/"));
  const isCheckedOut =
    judged.kind !== "commit" || judged.commit === (await currentCommit(project.root));
  const advise = (some: Gap[], usual: NextStep | null): NextFields => {
    const submodule = some.find((gap) => gap.submodule)?.submodule;
    if (submodule)
      return nextFields(submoduleStep(submodule, isCheckedOut ? undefined : judged.commit));
    return nextFields(some.some((gap) => gap.differs) ? aimedAt(usual, judged) : usual);
  };
  const tasks = report.tasks.map((task) => {
    const gap = gaps.get(task.name);
    if (!gap) return task;
    const reasons = task.reasons.map((reason) => reworded(reason, gap, { label, isSparse }));
    return { ...task, reasons, ...advise([gap], task.nextStep) };
  });
  return { ...report, tasks, ...advise([...gaps.values()], report.nextStep) };
}

function projectOnDisk({ root, env }: Project): OnDisk | undefined {
  try {
    const project = projectAt(root, env);
    return { registry: project.registry, scan: cachedScan(project) };
  } catch (error) {
    if (error instanceof CheckpointError) return undefined;
    throw error;
  }
}

async function gapOf(
  name: string,
  registry: Registry,
  scan: Scan,
  disk: OnDisk | undefined,
): Promise<Gap> {
  const gap: Gap = {
    differs: false,
    differsInLineEndings: false,
    hasMoreOnDisk: false,
    submodule: undefined,
  };
  for (const task of withPrerequisites(registry, [taskNamed(registry, name)])) {
    const { inputs, fingerprint } = await scan.current(task);
    const twin = disk?.registry.tasks.get(task.name);
    const onDisk = twin && (await disk?.scan.current(twin).catch(() => undefined));
    gap.submodule ??= inputs.unreadable.find(({ submodule }) => submodule)?.submodule;
    if (onDisk?.fingerprint === fingerprint && areRunAlike(task, twin)) continue;
    gap.differs = true;
    const changes = onDisk && changesBetween(inputs, onDisk.inputs);
    gap.differsInLineEndings ||= changes?.onlyIn === "line-endings";
    gap.hasMoreOnDisk ||= Boolean(changes?.added.length);
  }
  return gap;
}

/** These keys are in no fingerprint, but decide what a run on disk would do. */
function areRunAlike(task: Task, twin: Task | undefined): boolean {
  const keys = ["clean", "required", "enabled", "manual"] as const;
  return keys.every((key) => task[key] === twin?.[key]);
}

/** A submodule's files come from its checkout, so that must be at the recorded commit first. */
function submoduleStep(
  state: NonNullable<Gap["submodule"]>,
  otherCommit: string | undefined,
): NextStep {
  const update = ["submodule", "update", "--init", "--recursive"];
  const inGit = (...commands: string[][]): NextStep => ({ kind: "git", commands, after: null });
  if (otherCommit) return inGit(["switch", "--detach", otherCommit.slice(0, 12)], update);
  if (state === "sparse")
    return inGit(["submodule", "foreach", "--recursive", "git", "sparse-checkout", "disable"]);
  // Its changes may be meant to be kept or dropped, and only the user knows which.
  return inGit(state === "absent" ? update : ["status"]);
}

/** The usual wording speaks of edits since the run, but here the run saw other files all along. */
function reworded(
  reason: Reason,
  gap: Gap,
  { label, isSparse }: { label: string; isSparse: boolean },
): Reason {
  const { code, added = [], removed = [], modified = [] } = reason;
  if (code !== "inputs-changed") return reason;
  const difference = `from what was checked${gap.differsInLineEndings ? " in line endings" : ""}`;
  const wordings: [paths: string[], one: string, several: string][] = [
    [modified, `in ${label} differs ${difference}`, `in ${label} differ ${difference}`],
    [removed, `was checked, but is not in ${label}`, `were checked, but are not in ${label}`],
    [added, `is in ${label}, but was not checked`, `are in ${label}, but were not checked`],
  ];
  const sentences = wordings
    .filter(([paths]) => paths.length > 0)
    .map(([paths, one, several]) => `${listOf(paths, 2)} ${paths.length === 1 ? one : several}`);
  if (sentences.length === 0) return reason;
  if (isSparse && added.length > 0) sentences.push("this is a sparse checkout");
  const hint = gap.hasMoreOnDisk
    ? `If a file on disk belongs in ${label}, git add it.`
    : reason.hint;
  return { ...reason, message: sentences.join("; "), ...(hint && { hint }) };
}
