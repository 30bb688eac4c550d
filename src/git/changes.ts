import { copyFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { lstatAt } from "../support/optional-files.ts";
import { byteOrder } from "../support/raw-names.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import { type Content, emptyObject, type GitEntry, parseRawDiff } from "./content.ts";
import { type GitOptions, git } from "./git.ts";
import { fieldsOf, rowsOf } from "./listing.ts";
import { pathsWithoutPlaceholders } from "./placeholders.ts";
import { addToIndex, PRIVATE_INDEX } from "./private-index.ts";
import type { Repository } from "./revisions.ts";
import { isLinkedWorktree, workTreeAt } from "./work-tree.ts";

export interface Change {
  /** A submodule or nested repository is one path. */
  path: string;
  change: "added" | "modified" | "removed";
}

/** These keep a user's settings from hiding a change, reshaping the output or starting a program. */
const DIFF = [
  ...PRIVATE_INDEX,
  ...["-c", "diff.autoRefreshIndex=true", "-c", "diff.relative=false"],
  ...["-c", "core.quotePath=false", "-c", "core.bigFileThreshold=4m"],
  ...["diff", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color"],
  ...["--ignore-submodules=none", "--submodule=short"],
];

/** How `content` differs from a commit, in the whole repository. Paths are from its top. */
export async function changesSince(
  repository: Repository,
  commit: string,
  content: Content,
): Promise<Change[]> {
  const { output, nested } = await diff(repository, commit, content, ["--raw", "-z"], []);
  const kinds: Record<string, Change["change"]> = { A: "added", D: "removed" };
  const changes = [
    ...parseRawDiff(output).map(({ path, letter }) => ({
      path,
      change: kinds[letter] ?? "modified",
    })),
    ...nested.map((path) => ({ path, change: "added" as const })),
  ];
  return changes.sort((a, b) => byteOrder(a.path, b.path));
}

/** The same changes as a unified diff, within the repository's `prefix` and relative to it. */
export async function patchSince(
  repository: Repository,
  commit: string,
  content: Content,
  omitted: readonly string[],
): Promise<string> {
  const { prefix } = repository;
  const flags = ["--patch", "--src-prefix=a/", "--dst-prefix=b/"];
  if (prefix !== "") flags.push(`--relative=${prefix}`);
  const pathspecs = omitted.map((path) => `:(exclude,literal)${prefix}${path}`);
  return (await diff(repository, commit, content, flags, pathspecs)).output.toString();
}

async function diff(
  repository: Repository,
  commit: string,
  content: Content,
  flags: string[],
  pathspecs: string[],
): Promise<{ output: Buffer; nested: string[] }> {
  const cwd = repository.top;
  const ask = (sides: string[], env: NodeJS.ProcessEnv): Promise<Buffer> =>
    git([...DIFF, ...flags, ...sides, "--", ...pathspecs], { cwd, env });
  switch (content.kind) {
    case "commit":
      return { output: await ask([commit, content.commit], {}), nested: [] };
    case "index":
      return {
        output: await ask(["--cached", commit], { GIT_INDEX_FILE: content.file }),
        nested: [],
      };
    case "working-tree": {
      const { files, nested } = await listUntracked(cwd);
      return withTemporaryFolder(async (folder) => {
        const env = { GIT_INDEX_FILE: join(folder, "index") };
        copyIndex(join(repository.gitDir, "index"), env.GIT_INDEX_FILE);
        await exposeToDiff(files, { cwd, env });
        return { output: await ask([commit], env), nested };
      });
    }
  }
}

async function listUntracked(top: string): Promise<{ files: string[]; nested: string[] }> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard"];
  const paths = fieldsOf(await git(args, { cwd: top }));
  const folders = paths.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  return {
    files: await pathsWithoutPlaceholders(
      top,
      paths.filter((path) => !path.endsWith("/")),
    ),
    nested: folders.filter((path) => {
      const workTree = workTreeAt(join(top, path));
      return !workTree || !isLinkedWorktree(workTree);
    }),
  };
}

/** Keeps the index's date: git goes by it to reread files edited in the second they were added. */
function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(from, to);
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

/**
 * An entry without stat data makes git read the file. Untracked files get one, and so do those that
 * are marked assume-unchanged or skip-worktree, which would otherwise change unseen.
 */
async function exposeToDiff(untracked: string[], options: GitOptions): Promise<void> {
  const [listing, id] = await Promise.all([
    git(["ls-files", "-z", "--stage", "-v"], options),
    emptyObject("blob", options.cwd),
  ]);
  const entries: GitEntry[] = untracked.map((path) => ({ mode: "100644", id, path }));
  for (const { words, path } of rowsOf(listing)) {
    const [tag, mode = "", id = ""] = words;
    // What a sparse checkout leaves out has not been removed.
    const isSkipped = (tag === "S" || tag === "s") && lstatAt(join(options.cwd, path));
    if (tag === "h" || isSkipped) entries.push({ mode, id, path });
  }
  if (entries.length > 0) await addToIndex(entries, options);
}
