import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readIfPresent } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { type Content, type GitEntry, listEntries } from "./content.ts";
import { askGitText, git, gitText, spawnGit } from "./git.ts";
import { rowsOf } from "./listing.ts";
import { addToIndex, PRIVATE_INDEX } from "./private-index.ts";
import { currentBranch, currentCommit, type WorkTree } from "./work-tree.ts";

// A replica is a repository that borrows another's objects, and has refs and an index of its own.
// In it `git describe` and `git ls-files` work, and `git add` or `git tag` cannot reach the original.

const SHARED_FILES = ["shallow", "info/exclude", "info/attributes"];

/** A repository as it was at one moment. */
export interface RepositoryState {
  workTree: WorkTree;
  commit: string | null;
  branch: string | null;
  tree: string | undefined;
  objectFormat: string;
  refs: Buffer;
  committed: GitEntry[];
  staged: GitEntry[];
}

/** As it would be with `content` checked out. Undefined where git is not installed. */
export async function readRepository(
  workTree: WorkTree,
  content: Content,
): Promise<RepositoryState | undefined> {
  const { top: cwd, gitDir } = workTree;
  const format = await spawnGit(["rev-parse", "--show-object-format"], { cwd });
  if (!format) return undefined;
  const isCommit = content.kind === "commit";
  const commit = isCommit ? content.commit : await currentCommit(cwd);
  const file = content.kind === "index" ? content.file : join(gitDir, "index");
  const kinds = ["refs/heads", "refs/tags", "refs/remotes"];
  const [refs, tree, committed, index] = await Promise.all([
    git(["for-each-ref", "--format=%(objectname) %(refname)", ...kinds], { cwd }),
    commit === null ? undefined : askGitText(["rev-parse", `${commit}^{tree}`], cwd),
    commit === null ? [] : listEntries(workTree, { kind: "commit", commit }),
    isCommit
      ? undefined
      : git(["ls-files", "-z", "--stage"], { cwd, env: { GIT_INDEX_FILE: file } }),
  ]);
  const staged =
    index && rowsOf(index).map(({ words: [mode = "", id = ""], path }) => ({ mode, id, path }));
  return {
    workTree,
    commit,
    branch: isCommit ? null : await currentBranch(cwd),
    tree,
    objectFormat: format.stdout.toString().trim(),
    refs,
    committed,
    staged: staged ?? committed,
  };
}

/** Makes `top` a replica that seems to hold only the paths that are present. It reads no file there. */
export async function writeReplica(
  state: RepositoryState,
  top: DiskPath,
  isPresent: (path: string) => boolean,
): Promise<void> {
  const gitDir = join(top, ".git");
  rmSync(gitDir, { recursive: true, force: true });
  for (const [path, data] of filesOf(state)) writeFile(join(gitDir, path), data);
  mkdirSync(join(gitDir, "refs"));

  const [committed, staged] = [state.committed, state.staged].map((entries) =>
    entries.filter(({ path }) => isPresent(path)),
  ) as [GitEntry[], GitEntry[]];
  const options = { cwd: top };
  if (state.tree !== undefined && committed.length < state.committed.length) {
    // What was left out would look deleted, and `git describe --dirty` would say so. Replacing the
    // commit's tree hides that, and the commit keeps its name.
    await addToIndex(committed, options);
    const tree = await gitText([...PRIVATE_INDEX, "write-tree", "--missing-ok"], options);
    writeFile(join(gitDir, "refs", "replace", state.tree), `${tree}\n`);
    rmSync(join(gitDir, "index"), { force: true });
  }
  await addToIndex(staged, options);
}

/** Call once the files are there. Until then, `git diff-index --quiet HEAD` takes each for changed. */
export async function refreshReplica(top: DiskPath): Promise<void> {
  await spawnGit([...PRIVATE_INDEX, "update-index", "-q", "--refresh"], { cwd: top });
}

function filesOf(state: RepositoryState): Map<string, string | Buffer> {
  const { workTree, commit, branch, refs } = state;
  const files = new Map<string, string | Buffer>([
    ["HEAD", branch === null && commit !== null ? `${commit}\n` : `ref: refs/heads/${branch}\n`],
    ["config", configOf(state)],
    ["packed-refs", refs],
    ["objects/info/alternates", `${join(workTree.commonDir, "objects")}\n`],
  ]);
  for (const path of SHARED_FILES) {
    const bytes = readIfPresent(join(workTree.commonDir, path), { followLink: true });
    if (bytes) files.set(path, bytes);
  }
  return files;
}

/** The original's remotes and filters, less whatever ties git to the original's folder. */
function configOf({ workTree, objectFormat }: RepositoryState): string {
  const isSha256 = objectFormat === "sha256";
  return [
    `[include]\npath = ${JSON.stringify(join(workTree.commonDir, "config"))}`,
    `[core]\nrepositoryformatversion = ${isSha256 ? 1 : 0}\nbare = false\nhooksPath = .git/hooks`,
    "sparseCheckout = false\nsplitIndex = false\nfsmonitor = false\nuseReplaceRefs = true",
    isSha256 ? "[extensions]\nobjectFormat = sha256\n" : "",
  ].join("\n");
}

function writeFile(location: DiskPath, data: string | Buffer): void {
  mkdirSync(dirname(location), { recursive: true });
  writeFileSync(location, data);
}
