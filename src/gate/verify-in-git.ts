import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type GitEntry, listEntries, type StoredContent, stagedContent } from "../git/content.ts";
import { hasEverHeld, type Repository, repositoryAround, requireCommit } from "../git/revisions.ts";
import { workTreeAround } from "../git/work-tree.ts";
import { withGitTree } from "../inputs/git-tree.ts";
import { Scan } from "../inputs/scan.ts";
import { projectWith } from "../project/project.ts";
import { parseRegistry } from "../registry/load.ts";
import { existingFolder } from "../registry/root.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { foldersUpFrom, pathInside } from "../support/paths.ts";
import { withAdvice } from "./advice.ts";
import { type Judged, judge, type VerifyOptions, type VerifyReport } from "./verify.ts";
import { registryInGit } from "./weakening/since-snapshot.ts";

/**
 * The gate, on the commit `rev` or without one on the index. The files and the registry come from
 * there and the records from disk, so it starts from a folder: the registry on disk may be broken.
 */
export async function verifyInGit(
  start: string,
  env: NodeJS.ProcessEnv,
  options: VerifyOptions & { rev?: string | undefined },
): Promise<VerifyReport> {
  const folder = existingFolder(start);
  const around = await repositoryAround(folder);
  const { content, judged, label } = await targetOf(around, env, options.rev);
  const entries = await listEntries(around, content);
  const { root, prefix } = rootAmong(folder, around, entries);

  return withGitTree({ ...around, prefix }, root, entries, async (tree) => {
    const text = await registryInGit(root, tree, label);
    if (text === null) {
      const message = `No ${prefix}${REGISTRY_PATH} in ${label}, so it has no checks. Put it there with git add, or create one with: checkpoint init`;
      throw new CheckpointError("no-registry", message);
    }
    const project = projectWith(root, parseRegistry(text, `${REGISTRY_PATH} in ${label}`), env);
    const scan = new Scan(project, { ...options, tree });
    const report = await judge(project, scan, content, options);
    // A commit need not be on the branch that is checked out.
    const branch = judged.kind === "commit" ? null : report.branch;
    return withAdvice({ ...report, branch, judged }, { project, scan, folder, label });
  });
}

/** Tells a branch that never had checks, such as gh-pages, from one whose registry was deleted. */
export async function hasEverHadRegistry(root: string, commit: string): Promise<boolean> {
  const top = workTreeAround(root)?.top ?? root;
  return hasEverHeld(top, commit, posix.join(pathInside(top, root) ?? "", REGISTRY_PATH));
}

async function targetOf(
  repository: Repository,
  env: NodeJS.ProcessEnv,
  rev: string | undefined,
): Promise<{ content: StoredContent; judged: Judged; label: string }> {
  if (rev === undefined) {
    return {
      content: stagedContent(repository, env),
      judged: { kind: "index" },
      label: "the index",
    };
  }
  const commit = await requireCommit(repository, rev);
  const label = `commit ${commit.slice(0, 7)}`;
  return { content: { kind: "commit", commit }, judged: { kind: "commit", rev, commit }, label };
}

/** A registry that is not yet committed also ends the search, or an outer project would be judged. */
function rootAmong(
  folder: string,
  { top }: Repository,
  entries: readonly GitEntry[],
): { root: string; prefix: string } {
  const held = new Set(entries.map(({ path }) => path));
  for (const root of foldersUpFrom(folder)) {
    const path = pathInside(top, root);
    if (!path) break;
    const prefix = `${path}/`;
    if (held.has(prefix + REGISTRY_PATH) || existsSync(join(root, REGISTRY_PATH)))
      return { root, prefix };
  }
  return { root: top, prefix: "" };
}
