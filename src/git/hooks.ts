import { resolve } from "node:path";
import { git } from "./git.ts";

/** Where git looks for hooks, by `core.hooksPath` or by default. `top` is the work tree's. */
export async function hooksFolder(top: string): Promise<string> {
  const answer = await git(["rev-parse", "--git-path", "hooks"], { cwd: top });
  return resolve(top, answer.toString().replace(/\r?\n$/, ""));
}

export interface PushedBranch {
  /** As the remote will name it. */
  branch: string;
  commit: string;
}

/** The branch tips in what git gives a pre-push hook: no deletions, tags or other refs. */
export function pushedBranches(input: string): PushedBranch[] {
  return input.split(/\r?\n/).flatMap((line) => {
    // The local side may be any expression, spaces included, so the line is read from its end.
    const [, commit, branch] = / ([0-9a-f]{40,64}) refs\/heads\/(\S+) [0-9a-f]+$/.exec(line) ?? [];
    return commit && branch && !/^0+$/.test(commit) ? [{ branch, commit }] : [];
  });
}
