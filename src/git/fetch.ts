import { askGit, askGitText } from "./git.ts";
import type { Repository } from "./revisions.ts";

/**
 * Brings a branch or a commit from `origin`, with all history if the clone is shallow. Whether it
 * worked shows in what the repository then has: a CI job often has no credentials left, and needs none.
 */
export async function fetchFromOrigin({ top }: Repository, refspecs: string[]): Promise<void> {
  const isShallow = (await askGitText(["rev-parse", "--is-shallow-repository"], top)) === "true";
  const flags = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
  await askGit(
    ["fetch", ...flags, ...(isShallow ? ["--unshallow"] : []), "--", "origin", ...refspecs],
    {
      cwd: top,
      env: { GIT_TERMINAL_PROMPT: "0" },
      skipsHooks: true,
    },
  );
}

export async function isBranchName({ top }: Repository, name: string): Promise<boolean> {
  return (await askGit(["check-ref-format", `refs/heads/${name}`], { cwd: top })) !== undefined;
}
