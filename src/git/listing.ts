import { CheckpointError } from "../support/errors.ts";
import { decodeName, encodeName } from "../support/raw-names.ts";
import { askGit, complaintOf, spawnGit } from "./git.ts";

// Paths here are relative to the folder that is asked about.

/** The fields of git's `-z` output. */
export function fieldsOf(output: Buffer): string[] {
  return decodeName(output).split("\0").slice(0, -1);
}

/** The entries of `ls-tree -z` or `ls-files -z --stage`: some words, a tab and a path. */
export function rowsOf(output: Buffer): { words: string[]; path: string }[] {
  return fieldsOf(output).map((row) => {
    const tab = row.indexOf("\t");
    return { words: row.slice(0, tab).split(/ +/), path: row.slice(tab + 1) };
  });
}

/**
 * What git ignores and does not track. A folder ends in "/". Undefined without git or a repository.
 * A refusal is an error, because `.gitignore` alone would hide tracked files that match a rule.
 */
export async function listIgnored(folder: string): Promise<string[] | undefined> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const result = await spawnGit(args, { cwd: folder });
  if (result?.exitCode === 0) return fieldsOf(result.stdout);
  // As in a worktree that was copied away from its repository.
  if (!result || result.stderr.includes("not a git repository")) return undefined;
  const message = `Git will not list the files of ${folder}, so the inputs are unknown. Git says: ${complaintOf(result)}`;
  throw new CheckpointError("git-failed", message);
}

/** Those of `paths` that git ignores and does not track. They need not exist. */
export async function whichAreIgnored(folder: string, paths: string[]): Promise<Set<string>> {
  // "./" keeps a leading colon from being read as pathspec magic.
  const input = encodeName(paths.map((path) => `./${path}\0`).join(""));
  const result = await spawnGit(["check-ignore", "-z", "--stdin"], { cwd: folder, input });
  // Git stops at the first path behind a link or in a submodule. Halving gets the other answers.
  if (paths.length > 1 && /beyond a symbolic link|is in submodule/.test(result?.stderr ?? "")) {
    const half = Math.floor(paths.length / 2);
    const first = await whichAreIgnored(folder, paths.slice(0, half));
    return new Set([...first, ...(await whichAreIgnored(folder, paths.slice(half)))]);
  }
  const ignored = result ? fieldsOf(result.stdout) : [];
  return new Set(ignored.map((path) => path.slice("./".length)));
}

export async function listExecutables(folder: string): Promise<Set<string>> {
  const output = await askGit(["ls-files", "-z", "--stage"], { cwd: folder });
  const rows = output ? rowsOf(output) : [];
  return new Set(rows.filter(({ words }) => words[0] === "100755").map(({ path }) => path));
}

/** Empty outside a repository. */
export async function listTracked(folder: string): Promise<string[]> {
  const output = await askGit(["ls-files", "-z", "--recurse-submodules"], { cwd: folder });
  return output ? fieldsOf(output).map((path) => path.normalize()) : [];
}
