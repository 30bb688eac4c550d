import { join, relative, sep } from "node:path";
import { currentCommit } from "../git/work-tree.ts";
import { changesBetween, type FileChanges } from "../inputs/changes.ts";
import type { Scan } from "../inputs/scan.ts";
import type { Unreadable } from "../inputs/unreadable.ts";
import { type Project, projectAt } from "../project/project.ts";
import { cachedScan } from "../project/scans.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { taskNamed } from "../registry/select.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { Assessor } from "../status/assessor.ts";
import { type NextFields, type NextStep, nextFields } from "../status/next-step.ts";
import type { Reason } from "../store/record.ts";
import { canonicalJson } from "../support/digest.ts";
import { CheckpointError } from "../support/errors.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import type { Judged, VerifyReport } from "./verify.ts";

const MOST_PATHS = 6;

/** A commit or the index, as it was judged. */
interface Subject {
  project: Project;
  scan: Scan;
  /** Where the user will type the advice. */
  folder: string;
  label: string;
}

/** How a task's files on disk differ from the judged ones. */
interface Gap {
  /** Those that `git add` would bring into line. */
  paths: string[];
  submodule: Unreadable["submodule"];
  differsInLineEndings: boolean;
  holdsOnDisk: boolean;
}

/** `run` checks the working tree, so it helps only once that and the judged content agree. */
export async function withAdvice(report: VerifyReport, subject: Subject): Promise<VerifyReport> {
  const open = report.tasks.filter(({ status }) => status !== "passed");
  if (open.length === 0) return report;
  const disk = assessorOnDisk(subject.project);
  const gaps = new Map<string, Gap>();
  for (const { name } of open) gaps.set(name, await gapOf(name, subject, disk));

  const head = await currentCommit(subject.project.root);
  const advise = (some: Gap[], usual: NextStep | null): NextFields =>
    nextFields(stepFor(some, usual, { ...subject, judged: report.judged, head }));
  const tasks = report.tasks.map((task) => {
    const gap = gaps.get(task.name);
    if (!gap) return task;
    const reasons = task.reasons.map((reason) => reworded(reason, subject.label, gap));
    return { ...task, reasons, ...advise([gap], task.nextStep) };
  });
  return { ...report, tasks, ...advise([...gaps.values()], report.nextStep) };
}

function assessorOnDisk({ root, env }: Project): Assessor | undefined {
  try {
    const project = projectAt(root, env);
    return new Assessor(project, cachedScan(project));
  } catch (error) {
    if (error instanceof CheckpointError) return undefined;
    throw error;
  }
}

async function gapOf(name: string, subject: Subject, disk: Assessor | undefined): Promise<Gap> {
  const { registry } = subject.project;
  const gap: Gap = {
    paths: [],
    submodule: undefined,
    differsInLineEndings: false,
    holdsOnDisk: false,
  };
  for (const task of withPrerequisites(registry, [taskNamed(registry, name)])) {
    const { inputs, basis } = await subject.scan.current(task);
    const twin = disk?.project.registry.tasks.get(task.name);
    const onDisk = twin && (await disk?.assess(twin).catch(() => undefined));
    const submodules = inputs.unreadable.flatMap(({ submodule }) => submodule ?? []);
    gap.holdsOnDisk = onDisk?.status === "passed";
    if (
      !onDisk ||
      canonicalJson(onDisk.current.basis.definition) !== canonicalJson(basis.definition)
    ) {
      gap.paths.push(REGISTRY_PATH);
    } else if (submodules.length > 0) {
      gap.submodule = submodules.includes("absent") ? "absent" : "differs";
    } else {
      const changes = changesBetween(inputs, onDisk.current.inputs);
      gap.differsInLineEndings ||= changes.onlyIn === "line-endings";
      gap.paths.push(...pathsToAdd(changes));
    }
  }
  return gap;
}

function pathsToAdd({ added, removed, modified, onlyIn }: FileChanges): string[] {
  return [...added, ...removed, ...(onlyIn === "line-endings" ? [] : modified)];
}

function stepFor(
  gaps: Gap[],
  usual: NextStep | null,
  { project, folder, judged, head }: Subject & { judged: Judged; head: string | null },
): NextStep | null {
  const paths = withoutRepeats(gaps.flatMap((gap) => gap.paths));
  const submodule = gaps.find((gap) => gap.submodule)?.submodule;
  const inGit = (commands: string[][], after: NextStep | null = null): NextStep => ({
    kind: "git",
    commands,
    after,
  });
  if (paths.length === 0 && !submodule) {
    // No one command cures line endings; the reason's hint says what does.
    return gaps.every((gap) => gap.differsInLineEndings) ? null : usual;
  }
  if (judged.kind === "commit" && judged.commit !== head) {
    return inGit([["switch", "--detach", judged.commit.slice(0, 12)]], usual);
  }
  if (submodule === "absent") return inGit([["submodule", "update", "--init", "--recursive"]]);
  // Its changes may be meant to be kept or dropped, and only the user knows which.
  if (submodule === "differs") return inGit([["status"]]);

  const typed = paths.map((path) =>
    relative(folder, join(project.root, path)).split(sep).join("/"),
  );
  const canList =
    typed.length <= MOST_PATHS && !typed.some((path) => /^[-:]|[\p{C}*?]/u.test(path));
  const commands = [["add", ...(canList ? typed : ["-A"])]];
  if (judged.kind === "commit") commands.push(["commit"]);
  return inGit(commands, gaps.every((gap) => gap.holdsOnDisk) ? null : usual);
}

/** The usual wording speaks of edits since the run, but here the run saw other files all along. */
function reworded(reason: Reason, label: string, gap: Gap): Reason {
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
  return sentences.length > 0 ? { ...reason, message: sentences.join("; ") } : reason;
}
