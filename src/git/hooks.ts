import { join, resolve } from "node:path";
import { type DiskPath, pathInside, realLocation } from "../support/paths.ts";
import { askGitText, git } from "./git.ts";
import type { WorkTree } from "./work-tree.ts";

export interface HooksFolder {
  /** Where git looks for hooks, by `core.hooksPath` or by default. */
  location: DiskPath;
  /** Whether the user's or the system's settings name it for every repository. */
  isShared: boolean;
  /** Where git would look without that setting. */
  ownLocation: DiskPath;
}

export async function hooksFolder({ top, commonDir }: WorkTree): Promise<HooksFolder> {
  const [answer, localSetting] = await Promise.all([
    git(["rev-parse", "--git-path", "hooks"], { cwd: top }),
    askGitText(["config", "--local", "--includes", "core.hooksPath"], top),
  ]);
  const location = resolve(top, answer.toString().replace(/\r?\n$/, ""));
  // A relative setting, such as `.githooks`, names another folder in each repository.
  const isInside = [top, commonDir].some(
    (own) => pathInside(realLocation(own), realLocation(location)) !== undefined,
  );
  const isShared = localSetting === undefined && !isInside;
  return { location, isShared, ownLocation: join(commonDir, "hooks") };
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
