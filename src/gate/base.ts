import { join, posix } from "node:path";
import { type Change, changesSince, patchSince } from "../git/changes.ts";
import type { Content } from "../git/content.ts";
import { whichAreIgnored } from "../git/listing.ts";
import {
  findCommit,
  type Repository,
  repositoryAround,
  requireCommit,
  requireMergeBase,
} from "../git/revisions.ts";
import { UNHEARD_OF_NAME } from "../inputs/ignores.ts";
import { storedFiles } from "../inputs/own-files.ts";
import type { Project } from "../project/project.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { withoutRepeats } from "../support/text.ts";
import { recordOrReportMatcher } from "./written-by-checks.ts";

/** The work, and what it is compared with. */
export interface Base {
  repository: Repository;
  content: Content;
  ref: string;
  /** Where `ref` points. */
  commit: string;
  mergeBase: string;
}

type Sides = Pick<Base, "repository" | "content" | "mergeBase">;

export async function findBase(root: string, ref: string, content: Content): Promise<Base> {
  const repository = await repositoryAround(root);
  const [commit, heads] = await Promise.all([
    requireCommit(repository, ref),
    headsOf(repository, content),
    requireTracked(repository, root),
  ]);
  const mergeBase = await requireMergeBase(repository, { ref, commit }, heads);
  return { repository, content, ref, commit, mergeBase };
}

/**
 * What the work changed, less our records and new test reports. Paths are relative to the root,
 * so those elsewhere in the repository start with `../`.
 */
export async function changesOfWork(project: Project, base: Sides): Promise<Change[]> {
  return (await allChanges(base)).filter(workFilter(project));
}

/** The unified diff of the working tree against the merge base with `ref`, untracked files too. */
export async function diffAgainst(project: Project, ref: string): Promise<string> {
  return diffOfWork(project, await findBase(project.root, ref, { kind: "working-tree" }));
}

export async function diffOfWork(project: Project, base: Sides): Promise<string> {
  const { evidence } = project.registry;
  const isWork = workFilter(project);
  const omitted = (await allChanges(base))
    .filter((change) => !isWork(change))
    .map(({ path }) => (path.startsWith(`${evidence}/`) ? evidence : path));
  return patchSince(base.repository, base.mergeBase, base.content, withoutRepeats(omitted));
}

async function allChanges({ repository, mergeBase, content }: Sides): Promise<Change[]> {
  const changes = await changesSince(repository, mergeBase, content);
  return changes.map(({ path, change }) => ({
    path: posix.relative(`/${repository.prefix}`, `/${path}`).normalize(),
    change,
  }));
}

/** Accepts every change but those to our own records, and new test reports. */
function workFilter({ root, registry }: Project): (change: Change) => boolean {
  const stored = storedFiles(registry);
  const isRecordOrReport = recordOrReportMatcher(registry);
  return ({ path, change }) => {
    const mayBeOurs = change === "added" || stored.matches(path);
    return !(mayBeOurs && isRecordOrReport(path, join(root, path)));
  };
}

/** During a merge, the files already hold what is being merged in. */
async function headsOf(repository: Repository, content: Content): Promise<string[]> {
  if (content.kind === "commit") return [content.commit];
  const [head, merging] = await Promise.all([
    findCommit(repository, "HEAD"),
    findCommit(repository, "MERGE_HEAD"),
  ]);
  if (head !== undefined) return merging === undefined ? [head] : [head, merging];
  const message =
    "This branch has no commit yet, so it has no base. Commit first, or leave out --base.";
  throw new CheckpointError("unknown-revision", message);
}

/** In a folder that git ignores, nothing would ever seem to have changed. */
async function requireTracked({ prefix }: Repository, root: string): Promise<void> {
  if (prefix === "" || (await whichAreIgnored(root, [UNHEARD_OF_NAME, REGISTRY_PATH])).size < 2)
    return;
  const message = `Git ignores ${root}, so it cannot be compared with a base. Track it, or leave out --base.`;
  throw new CheckpointError("git-failed", message);
}
