import { changesOfWork } from "../gate/base.ts";
import { coverageMatcher, exemptionMatcher } from "../gate/changed-files.ts";
import { listNotCheckedOut } from "../git/absent.ts";
import type { Change } from "../git/changes.ts";
import { emptyObject } from "../git/content.ts";
import { listIgnored } from "../git/listing.ts";
import { repositoryAround } from "../git/revisions.ts";
import { Glob, matcherOf, splitEntries } from "../inputs/glob.ts";
import { type ManifestLine, parseManifest } from "../inputs/manifest.ts";
import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import { readManifest } from "../store/history.ts";
import type { RunRecord } from "../store/record.ts";
import { CheckpointError } from "../support/errors.ts";
import { remembered } from "../support/memo.ts";
import { byteOrder } from "../support/raw-names.ts";
import { withoutRepeats } from "../support/text.ts";

interface CheckedInputs {
  task: Task;
  files: ManifestLine[];
}

/**
 * The inputs of `runs` that `commit` does not hold as they were checked: edited, removed, never
 * added, ignored, or not checked out. Null where git cannot say.
 */
export async function uncommittedInputs(
  project: Project,
  runs: readonly RunRecord[],
  commit: string | null,
): Promise<string[] | null> {
  const { root, registry } = project;
  const changes = await changesSince(project, commit);
  if (!changes) return null;
  const [ignored, notCheckedOut] = await Promise.all([listIgnored(root), listNotCheckedOut(root)]);

  const checked = distinctInputs(project, runs);
  const tests = checked.map(({ task, files }) =>
    coverageMatcher(registry, task, { files: () => files }),
  );
  const changed = changes
    .filter((change) => !change.path.startsWith("../") && tests.some((covers) => covers(change)))
    .map(({ path }) => path);

  const reaches = checked.map(({ task }) =>
    Glob.of(splitEntries([...task.files, ...task.optionalFiles]).wanted),
  );
  const isExempt = exemptionMatcher(registry);
  const absent = notCheckedOut
    .map((path) => path.normalize())
    .filter((path) => {
      if (!path.endsWith("/")) return tests.some((covers) => covers({ path, change: "removed" }));
      const folder = path.slice(0, -1);
      return !isExempt(folder) && reaches.some((glob) => glob.at(folder).isAlive);
    });

  // What a check builds is not meant to be committed.
  const outputs = [...registry.tasks.values()].map((task) => matcherOf(task.outputs));
  const ignoredAs = ignoredEntryFinder(ignored ?? []);
  const ignoredInputs = checked
    .flatMap(({ files }) => files)
    .flatMap(({ path }) => {
      const entry = ignoredAs(path);
      return entry === undefined || outputs.some((has) => has(path)) ? [] : [entry];
    });
  return withoutRepeats([...changed, ...absent, ...ignoredInputs]).sort(byteOrder);
}

async function changesSince(project: Project, commit: string | null): Promise<Change[] | null> {
  try {
    const repository = await repositoryAround(project.root);
    const mergeBase = commit ?? (await emptyObject("tree", project.root));
    return await changesOfWork(project, {
      repository,
      content: { kind: "working-tree" },
      mergeBase,
    });
  } catch (error) {
    if (error instanceof CheckpointError) return null;
    throw error;
  }
}

/** Tasks often share their inputs, above all the default ones, and those are looked at once. */
function distinctInputs(
  { registry, layout }: Project,
  runs: readonly RunRecord[],
): CheckedInputs[] {
  const distinct = new Map<string, CheckedInputs>();
  for (const run of runs) {
    const task = taskNamed(registry, run.task);
    const key = JSON.stringify([run.manifestHash, task.files, task.optionalFiles, task.outputs]);
    remembered(distinct, key, () => ({
      task,
      files: parseManifest(readManifest(layout, run)?.toString() ?? ""),
    }));
  }
  return [...distinct.values()];
}

/** Finds the file, or the folder above it, that git ignores. */
function ignoredEntryFinder(entries: readonly string[]): (path: string) => string | undefined {
  const ignored = new Set(entries.map((entry) => entry.normalize()));
  return (path) => {
    if (ignored.has(path) || ignored.has("./")) return path;
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
    return folders.find((folder) => ignored.has(folder));
  };
}
