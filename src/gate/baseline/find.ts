import { ancestorsOf } from "../../git/ancestors.ts";
import type { Repository } from "../../git/revisions.ts";
import { matcherOf } from "../../inputs/glob.ts";
import type { ScanObserver } from "../../inputs/hasher.ts";
import { compareWithManifest, piecesOfStored } from "../../inputs/manifest.ts";
import type { Project } from "../../project/project.ts";
import { REGISTRY_PATH, type Task } from "../../registry/types.ts";
import { readManifest } from "../../store/history.ts";
import type { Layout } from "../../store/layout.ts";
import { canonicalJson } from "../../support/digest.ts";
import { remembered } from "../../support/memo.ts";
import { type EarlierTask, isRunOf, tasksAt } from "./commit-content.ts";
import { fullest, runsWithCounts, type StoredRun } from "./runs.ts";

const MOST_ANCESTORS = 500;
/** To confirm a match, a commit's files are checked out and hashed. */
const MOST_CONFIRMATIONS = 8;

/** The run that a task's tests are compared with. */
export interface Baseline extends StoredRun {
  /** Whose content it ran on: the merge base, or an ancestor of that. */
  commit: string;
  commitsBehind: number;
  /** The task's inputs that changed from there to the merge base; the registry, if the task did. */
  changedByBase: string[];
}

export interface BaselineSearch extends ScanObserver {
  repository: Repository;
  mergeBase: string;
  sources: readonly Layout[];
}

/** A task that the merge base has too. */
export interface BaseTask {
  task: Task;
  nameOnBase: string;
  /** Of the run that is to be compared. */
  platform: string;
}

/** A run, and the inputs in which it differs from the merge base. */
interface Candidate extends StoredRun {
  differing: string[];
}

export async function findBaselines(
  project: Project,
  tasks: readonly BaseTask[],
  search: BaselineSearch,
): Promise<Map<BaseTask, Baseline>> {
  const { repository, mergeBase, sources } = search;
  const withRuns = tasks
    .map((wanted) => ({
      wanted,
      runs: runsWithCounts(sources, wanted.nameOnBase, wanted.platform),
    }))
    .filter(({ runs }) => runs.length > 0);
  const read = new Map<string, Promise<Map<Task, EarlierTask>>>();
  const at = (commit: string): Promise<Map<Task, EarlierTask>> =>
    remembered(read, commit, () =>
      tasksAt(
        project,
        { repository, commit },
        withRuns.map(({ wanted }) => wanted.task),
        search,
      ),
    );

  const found = new Map<BaseTask, Baseline>();
  for (const { wanted, runs } of withRuns) {
    const { task } = wanted;
    const onBase = (await at(mergeBase)).get(task);
    if (!onBase) continue;
    const exact = fullest(runs.filter(({ run }) => isRunOf(run, onBase)));
    const baseline = exact
      ? { ...exact, commit: mergeBase, commitsBehind: 0, changedByBase: [] }
      : await ofAncestor(runs, onBase, search, async (commit) => (await at(commit)).get(task));
    if (baseline) found.set(wanted, baseline);
  }
  return found;
}

/**
 * A run does not name its commit, since people run first and commit afterwards. It can be of an
 * ancestor only if git shows a difference in each input where the run has one, which is quick to see.
 */
async function ofAncestor(
  runs: StoredRun[],
  onBase: EarlierTask,
  { repository, mergeBase }: BaselineSearch,
  taskAt: (commit: string) => Promise<EarlierTask | undefined>,
): Promise<Baseline | undefined> {
  const candidates = runs.flatMap((stored) => candidateOf(stored, onBase) ?? []);
  if (candidates.length === 0) return undefined;
  const inputs = new Set(onBase.content.inputs.files().map(({ path }) => repository.prefix + path));
  const definition = canonicalJson(onBase.content.basis.definition);
  const isRedefined = ({ run }: StoredRun): boolean =>
    canonicalJson(run.basis?.definition) !== definition;

  let confirmations = 0;
  for (const { commit, commitsBehind, differing } of await ancestorsOf(
    repository,
    mergeBase,
    MOST_ANCESTORS,
  )) {
    const changedInputs = [...differing].filter((path) => inputs.has(path)).length;
    const likely = candidates.filter((candidate) => {
      const paths = candidate.differing.map((path) => repository.prefix + path);
      // Another definition takes other files, so they tell nothing. Only its own commit is tried.
      if (isRedefined(candidate)) return candidate.run.git.commit === commit;
      return (
        paths.every((path) => differing.has(path)) &&
        paths.filter((path) => inputs.has(path)).length === changedInputs
      );
    });
    if (commitsBehind === 0 || likely.length === 0) continue;
    if (++confirmations > MOST_CONFIRMATIONS) break;

    const earlier = await taskAt(commit);
    const match = earlier && fullest(likely.filter(({ run }) => isRunOf(run, earlier)));
    if (!match) continue;
    const changes = likely.find(({ run }) => run === match.run)?.differing ?? [];
    const changedByBase = isRedefined(match) ? [REGISTRY_PATH, ...changes] : changes;
    return { run: match.run, layout: match.layout, commit, commitsBehind, changedByBase };
  }
  return undefined;
}

function candidateOf(
  stored: StoredRun,
  { content, uncommitted }: EarlierTask,
): Candidate | undefined {
  const manifest = readManifest(stored.layout, stored.run);
  if (!manifest) return undefined;
  const { added, removed, modified } = compareWithManifest(
    piecesOfStored(manifest),
    content.inputs.files(),
  );
  const paths = [...added, ...removed, ...modified.map(({ after }) => after.path)];
  const isUncommitted = matcherOf(uncommitted);
  return { ...stored, differing: paths.filter((path) => !isUncommitted(path)) };
}
