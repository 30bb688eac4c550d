import { join, relative, sep } from "node:path";
import { currentCommit } from "../git/work-tree.ts";
import { changesBetween, type FileChanges } from "../inputs/changes.ts";
import { SUBMODULE_CAUSES } from "../inputs/git-tree.ts";
import { Scan } from "../inputs/scan.ts";
import { loadCache, type Project, projectAt } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { taskNamed } from "../registry/select.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { Assessor } from "../status/assessor.ts";
import type { Reason } from "../store/record.ts";
import { canonicalJson } from "../support/digest.ts";
import { CheckpointError } from "../support/errors.ts";
import { commandLine, listOf, withoutRepeats } from "../support/text.ts";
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
  /** The command that deals with a submodule which is not as recorded. */
  forSubmodule: string | undefined;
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
  const advise = (some: Gap[], usual: string | null): string | null =>
    commandFor(some, usual, { ...subject, judged: report.judged, head });
  const tasks = report.tasks.map((task) => {
    const gap = gaps.get(task.name);
    if (!gap) return task;
    const reasons = task.reasons.map((reason) => reworded(reason, subject.label, gap));
    return { ...task, reasons, next: advise([gap], task.next) };
  });
  return { ...report, tasks, next: advise([...gaps.values()], report.next) };
}

function assessorOnDisk({ root, env }: Project): Assessor | undefined {
  try {
    const project = projectAt(root, env);
    return new Assessor(project, new Scan(project, loadCache(project)));
  } catch (error) {
    if (error instanceof CheckpointError) return undefined;
    throw error;
  }
}

async function gapOf(name: string, subject: Subject, disk: Assessor | undefined): Promise<Gap> {
  const { registry } = subject.project;
  const gap: Gap = {
    paths: [],
    forSubmodule: undefined,
    differsInLineEndings: false,
    holdsOnDisk: false,
  };
  for (const task of withPrerequisites(registry, [taskNamed(registry, name)])) {
    const { inputs, basis } = await subject.scan.current(task);
    const twin = disk?.project.registry.tasks.get(task.name);
    const onDisk = twin && (await disk?.assess(twin).catch(() => undefined));
    const hasCause = (start: string): boolean =>
      inputs.unreadable.some(({ cause }) => cause.startsWith(start));
    gap.holdsOnDisk = onDisk?.status === "passed";
    if (
      !onDisk ||
      canonicalJson(onDisk.current.basis.definition) !== canonicalJson(basis.definition)
    ) {
      gap.paths.push(REGISTRY_PATH);
    } else if (hasCause(SUBMODULE_CAUSES.absent)) {
      gap.forSubmodule = "git submodule update --init --recursive";
    } else if (hasCause(SUBMODULE_CAUSES.stray)) {
      // Its changes may be meant to be kept or dropped, and only the user knows which.
      gap.forSubmodule = "git status";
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

function commandFor(
  gaps: Gap[],
  usual: string | null,
  { project, folder, judged, head }: Subject & { judged: Judged; head: string | null },
): string | null {
  const paths = withoutRepeats(gaps.flatMap((gap) => gap.paths));
  const forSubmodule = gaps.find((gap) => gap.forSubmodule)?.forSubmodule;
  const thenRun = usual === null ? "" : ` && ${usual}`;
  if (paths.length === 0 && !forSubmodule) {
    // No one command cures line endings; the reason's hint says what does.
    return gaps.every((gap) => gap.differsInLineEndings) ? null : usual;
  }
  if (judged.kind === "commit" && judged.commit !== head) {
    return `git switch --detach ${judged.commit.slice(0, 12)}${thenRun}`;
  }
  if (forSubmodule) return forSubmodule;

  const typed = paths.map((path) =>
    relative(folder, join(project.root, path)).split(sep).join("/"),
  );
  const canList =
    typed.length <= MOST_PATHS && !typed.some((path) => /^[-:]|[\p{C}*?]/u.test(path));
  const add = canList ? commandLine(["git", "add", ...typed]) : "git add -A";
  const commit = judged.kind === "commit" ? " && git commit" : "";
  return `${add}${commit}${gaps.every((gap) => gap.holdsOnDisk) ? "" : thenRun}`;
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
