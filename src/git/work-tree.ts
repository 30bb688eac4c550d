import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type DiskPath, foldersUpFrom } from "../support/paths.ts";
import { askGitText } from "./git.ts";

// `status` asks these on every call, so the common cases are read from `.git` without a process.

export interface WorkTree {
  top: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

export function workTreeAt(top: string): WorkTree | undefined {
  const dotGit = join(top, ".git");
  const pointer = /^gitdir: (.+)/.exec(textOf(dotGit))?.[1];
  const gitDir = pointer === undefined ? dotGit : resolve(top, pointer);
  if (pointer === undefined && !existsSync(join(gitDir, "HEAD"))) return undefined;
  return { top, gitDir, commonDir: resolve(gitDir, textOf(join(gitDir, "commondir")).trim()) };
}

export function workTreeAround(folder: string): WorkTree | undefined {
  for (const candidate of foldersUpFrom(folder)) {
    const workTree = workTreeAt(candidate);
    if (workTree) return workTree;
  }
  return undefined;
}

export function isLinkedWorktree(workTree: WorkTree): boolean {
  return workTree.gitDir !== workTree.commonDir;
}

/** Null outside git, and on a detached HEAD. */
export async function currentBranch(folder: string): Promise<string | null> {
  const workTree = workTreeAround(folder);
  if (!workTree) return null;
  const head = textOf(join(workTree.gitDir, "HEAD"));
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? null;
  // The reftable format keeps this placeholder in HEAD.
  if (branch !== ".invalid") return branch;
  return (await askGitText(["symbolic-ref", "--short", "-q", "HEAD"], folder)) ?? null;
}

/** A rebase detaches HEAD until it ends. */
export function branchBeingRebased(folder: string): string | null {
  const gitDir = workTreeAround(folder)?.gitDir;
  if (gitDir === undefined) return null;
  const names = ["rebase-merge", "rebase-apply"].map((way) =>
    textOf(join(gitDir, way, "head-name")),
  );
  return /^refs\/heads\/(.+)/.exec(names.join(""))?.[1] ?? null;
}

export async function currentCommit(folder: string): Promise<string | null> {
  const workTree = workTreeAround(folder);
  if (!workTree) return null;
  const head = textOf(join(workTree.gitDir, "HEAD")).trim();
  const branch = /^ref: (refs\/heads\/.+)/.exec(head)?.[1];
  const commit = branch ? textOf(join(workTree.commonDir, branch)).trim() : head;
  if (/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(commit)) return commit;
  // The branch is packed, in a reftable, or has no commit yet.
  return (await askGitText(["rev-parse", "--verify", "-q", "HEAD"], folder)) ?? null;
}

/** Git sets `core.fileMode` to false where the file system cannot keep an executable bit. */
export async function trustsFileModes(workTree: WorkTree): Promise<boolean> {
  const config = textOf(join(workTree.commonDir, "config"));
  const settings = config.match(/^[ \t]*(filemode|worktreeconfig|\[include).*/gim) ?? [];
  if (settings.length === 1 && /filemode\s*=\s*true\s*$/i.test(settings.join())) return true;
  return (await askGitText(["config", "--type=bool", "core.fileMode"], workTree.top)) !== "false";
}

function textOf(location: DiskPath): string {
  try {
    const isFile = statSync(location, { throwIfNoEntry: false })?.isFile();
    return isFile ? readFileSync(location, "utf8") : "";
  } catch {
    return "";
  }
}
