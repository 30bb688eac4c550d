import { CheckpointError } from "../support/errors.ts";
import { pathInside } from "../support/paths.ts";
import { commandLine, shorten } from "../support/text.ts";
import { askGitText, git, gitText, tryGit } from "./git.ts";
import { workTreeAround } from "./work-tree.ts";

/** A folder's place in its repository. */
export interface Repository {
  top: string;
  gitDir: string;
  /** The folder's path from the top, with a final slash; "" for the top itself. */
  prefix: string;
  isShallow: boolean;
}

export async function repositoryAround(folder: string): Promise<Repository> {
  const workTree = workTreeAround(folder);
  if (!workTree) {
    const message = `${folder} is not in a git repository, so there is no commit to compare with. Leave out --base, --rev and --staged.`;
    throw new CheckpointError("git-failed", message);
  }
  const { top, gitDir } = workTree;
  const shallow = await gitText(["rev-parse", "--is-shallow-repository"], { cwd: top });
  const path = pathInside(top, folder);
  return { top, gitDir, prefix: path ? `${path}/` : "", isShallow: shallow === "true" };
}

export async function findCommit({ top }: Repository, ref: string): Promise<string | undefined> {
  // No ref starts with a dash, and git would take one that did for an option.
  if (/^[-^]|\0/.test(ref)) return undefined;
  // In two steps, since a suffix would become part of a search such as ":/subject".
  const object = await objectNamed(top, ref);
  return object && objectNamed(top, `${object}^{commit}`);
}

export async function requireCommit(repository: Repository, ref: string): Promise<string> {
  const commit = await findCommit(repository, ref);
  if (commit !== undefined) {
    if (ref !== commit) await requireUnambiguous(repository, ref);
    return commit;
  }
  const fetch = await fetchCommand(repository, ref);
  const where = repository.isShallow ? "this shallow clone" : "this repository";
  const message = `No commit "${shorten(ref, 80)}" in ${where}. Check the name, or fetch it: ${fetch}`;
  throw new CheckpointError("unknown-revision", message);
}

/** Git would take a tag or a local branch called `origin/main` before the remote's, and only warn. */
async function requireUnambiguous({ top }: Repository, ref: string): Promise<void> {
  const args = ["-c", "core.warnAmbiguousRefs=true", "rev-parse", "--verify", ref];
  const { stderr } = await tryGit(args, { cwd: top });
  const name = /refname '(.+)' is ambiguous/.exec(stderr)?.[1];
  if (name === undefined) return;
  const message = `Several refs are called ${name}. Give one's full name, as listed by: ${commandLine(["git", "show-ref", name])}`;
  throw new CheckpointError("unknown-revision", message);
}

/** The merge base of the base and `heads`. Several heads stand for a merge that is under way. */
export async function requireMergeBase(
  repository: Repository,
  base: { ref: string; commit: string },
  heads: string[],
): Promise<string> {
  const { top, isShallow } = repository;
  const found = await askGitText(["merge-base", base.commit, ...heads], top);
  if (found !== undefined && !isShallow) return found;
  if (found !== undefined) {
    // History that is cut off between the tips and this commit could hide a nearer one.
    const cuts = ["rev-list", "--max-parents=0", base.commit, ...heads, "--not", found];
    if ((await git(cuts, { cwd: top })).length === 0) return found;
  }
  const name = shorten(base.ref, 80);
  const message = isShallow
    ? `This shallow clone lacks the history that leads to ${name}. Fetch it: ${await fetchCommand(repository, base.ref)}`
    : `The work shares no history with ${name}. Name the branch that it started from.`;
  throw new CheckpointError("unknown-revision", message);
}

/** The bytes of a file in a commit, following links that stay in it. The path is from the top. */
export async function readCommitted(
  { top }: Repository,
  commit: string,
  path: string,
): Promise<Buffer | undefined> {
  if (path.includes("\n")) return undefined;
  const input = `${commit}:${path}\n`;
  const output = await git(["cat-file", "--batch", "--follow-symlinks"], { cwd: top, input });
  const start = output.indexOf("\n") + 1;
  const isFile = /^[0-9a-f]+ blob \d+\n$/.test(output.toString("latin1", 0, start));
  return isFile ? output.subarray(start, -1) : undefined;
}

/** Whether the commit, or any that led to it, has a file at `path` from the top. */
export async function hasEverHeld(top: string, commit: string, path: string): Promise<boolean> {
  const args = ["rev-list", "-1", "--full-history", commit, "--", `:(literal)${path}`];
  return (await git(args, { cwd: top })).length > 0;
}

function objectNamed(top: string, name: string): Promise<string | undefined> {
  return askGitText(["rev-parse", "--verify", "--quiet", name], top);
}

/** With a full refspec, because a `--single-branch` clone stores no other branch without one. */
async function fetchCommand({ top, isShallow }: Repository, ref: string): Promise<string> {
  const remotes = (await askGitText(["remote"], top))?.split("\n") ?? [];
  const name = ref.replace(/^refs\/(remotes|heads)\//, "").replace(/[~^].*/s, "");
  const named = [...remotes, "origin"].find((remote) => name.startsWith(`${remote}/`));
  const remote = named ?? (remotes.includes("origin") ? "origin" : (remotes[0] ?? "origin"));
  const words = ["git", "fetch", ...(isShallow ? ["--unshallow"] : []), remote];

  if (named !== undefined) {
    words.push(`+refs/heads/${name.slice(named.length + 1)}:refs/remotes/${name}`);
  } else if (/^[0-9a-f]{40,64}$/.test(name)) {
    words.push(name);
  } else if (/^(?!HEAD$|[0-9a-f]{7,}$|.*\.\.)\w[\w./-]*$/.test(name)) {
    const isHere = await objectNamed(top, name);
    if (!isHere) words.push(`${name}:${name}`);
  }
  return commandLine(words);
}
