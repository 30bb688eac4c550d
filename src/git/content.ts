import { resolve } from "node:path";
import { CheckpointError } from "../support/errors.ts";
import { listOf } from "../support/text.ts";
import { type GitOptions, git, gitText } from "./git.ts";
import { fieldsOf, rowsOf } from "./listing.ts";
import type { Repository } from "./revisions.ts";

/** Files as git holds them. */
export type StoredContent = { kind: "commit"; commit: string } | { kind: "index"; file: string };
export type Content = StoredContent | { kind: "working-tree" };

export const MODES = { executable: "100755", link: "120000", submodule: "160000" } as const;

export interface GitEntry {
  mode: string;
  id: string;
  /** From the top of the repository. */
  path: string;
}

/** `git commit -a` stages into a temporary index, and names it to hooks in GIT_INDEX_FILE. */
export function stagedContent({ top, gitDir }: Repository, env: NodeJS.ProcessEnv): StoredContent {
  const file = env.GIT_INDEX_FILE ? resolve(top, env.GIT_INDEX_FILE) : resolve(gitDir, "index");
  return { kind: "index", file };
}

export async function listEntries(
  { top }: Pick<Repository, "top">,
  content: StoredContent,
): Promise<GitEntry[]> {
  if (content.kind === "index")
    return listStaged({ cwd: top, env: { GIT_INDEX_FILE: content.file } });
  const output = await git(["ls-tree", "-r", "-z", content.commit], { cwd: top });
  return rowsOf(output).map(({ words: [mode = "", , id = ""], path }) => ({ mode, id, path }));
}

/** A diff against the empty tree, because `ls-files` also lists files added with `git add -N`. */
async function listStaged(options: GitOptions): Promise<GitEntry[]> {
  const emptyTree = await emptyObject("tree", options.cwd);
  const flags = ["--cached", "--ita-invisible-in-index", "--ignore-submodules=none"];
  const lines = parseRawDiff(await git(["diff-index", "-z", ...flags, emptyTree], options));
  const unmerged = lines.filter(({ letter }) => letter === "U").map(({ path }) => path);
  if (unmerged.length === 0) return lines;
  const message = `The index has conflicts in ${listOf(unmerged)}. Resolve them and git add the files first.`;
  throw new CheckpointError("git-failed", message);
}

/** The later side of each line of `--raw -z` output, with git's letter for the change. */
export function parseRawDiff(output: Buffer): (GitEntry & { letter: string })[] {
  const fields = fieldsOf(output);
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [, mode = "", , id = "", letter = ""] = (fields[2 * at] ?? "").split(" ");
    return { mode, id, letter, path: fields[2 * at + 1] ?? "" };
  });
}

/** The id of the empty tree or blob, which differs between SHA-1 and SHA-256 repositories. */
export function emptyObject(type: "tree" | "blob", cwd: string): Promise<string> {
  return gitText(["hash-object", "-t", type, "--stdin"], { cwd, input: "" });
}
