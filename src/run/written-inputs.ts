import { posix } from "node:path";
import { listTracked } from "../git/listing.ts";
import type { ChangesDuringRun, WrittenInputs } from "../inputs/changes.ts";
import { entryFor } from "../inputs/entry-for.ts";
import { Glob } from "../inputs/glob.ts";
import type { TaskInputs } from "../inputs/task-inputs.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../registry/types.ts";
import { listRuns, readRun } from "../store/history.ts";
import { remembered } from "../support/memo.ts";
import { withoutRepeats } from "../support/text.ts";

const RUNS_TO_RECALL = 5;
/** Up to this many files are named one by one. */
const FEW_FILES = 3;

/**
 * Sorts what was written during a run by what may be done about it. An output is no longer an
 * input, so only a file that a run was seen to create is offered as one: a linter's `--fix` also
 * writes, but to sources.
 */
export async function sortWrittenInputs(
  project: Project,
  task: Task,
  before: TaskInputs,
  { added, removed, modified, rewritten }: ChangesDuringRun,
): Promise<WrittenInputs> {
  const sameBytes = new Set(rewritten);
  const written = [...added, ...removed, ...modified.filter((path) => !sameBytes.has(path))];
  const allowRewrite = entriesFor(rewritten, () => true);
  if (written.length === 0) return { outputs: [], allowRewrite, edited: [] };

  const tracked = new Set(await listTracked(project.root));
  const created = new Set([...added, ...createdByEarlierRuns(project, task)]);
  const isGenerated = (path: string): boolean =>
    !tracked.has(path) && (created.has(path) || /(^|\/)__pycache__\//.test(path));
  const sources = [...before.files().map(({ path }) => path), ...tracked].filter(
    (path) => !isGenerated(path),
  );
  const holdsNoSource = (entry: string): boolean => {
    const glob = Glob.of([entry]);
    return !sources.some((path) => glob.matches(path));
  };
  return {
    outputs: entriesFor(written.filter(isGenerated), holdsNoSource),
    allowRewrite,
    edited: written.filter((path) => !isGenerated(path)),
  };
}

function createdByEarlierRuns({ layout }: Project, task: Task): string[] {
  return listRuns(layout, task.name)
    .slice(-RUNS_TO_RECALL)
    .map((run) => readRun(layout, task.name, run))
    .flatMap((read) => (read.kind === "intact" ? read.record.reasons : []))
    .flatMap(({ code, added = [] }) => (code === "changed-during-run" ? added : []));
}

/** Few entries that cover the paths: a folder, or else one ending in it, as far as `mayCover` allows. */
function entriesFor(paths: string[], mayCover: (entry: string) => boolean): string[] {
  const allowed = new Map<string, boolean>();
  const entries = paths.map((path) => {
    const wider = paths.length > FEW_FILES ? widerThan(path) : [];
    const candidates = /(^|\/)__pycache__\//.test(path) ? ["**/__pycache__"] : wider;
    const isAllowed = (entry: string): boolean => remembered(allowed, entry, () => mayCover(entry));
    return candidates.find(isAllowed) ?? entryFor(path);
  });
  return withoutRepeats(entries).sort();
}

/** The widest first: for `src/gen/a.js`, the folders `src` and `src/gen`, then the `.js` files in each. */
function widerThan(path: string): string[] {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => entryFor(path.slice(0, index)));
  const ending = /^\.\w+$/.exec(posix.extname(path))?.[0];
  return [...folders, ...(ending ? folders.map((folder) => `${folder}/**/*${ending}`) : [])];
}
