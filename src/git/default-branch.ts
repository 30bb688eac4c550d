import { askGitText } from "./git.ts";
import { currentBranch } from "./work-tree.ts";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

/** The refs that work is commonly merged into, the likeliest first. */
export async function likelyBases(top: string): Promise<string[]> {
  const refs = [
    "refs/remotes/origin/HEAD",
    ...USUAL_NAMES.flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]),
  ];
  const listing = await askGitText(["for-each-ref", "--format=%(refname) %(symref)", ...refs], top);
  const targets = new Map(
    (listing ?? "")
      .split("\n")
      .map((line) => line.split(" "))
      .map(([ref, target]) => [ref, target || ref]),
  );
  return [...new Set(refs.flatMap((ref) => targets.get(ref) ?? []))];
}

export async function defaultBranchOf(top: string): Promise<string> {
  const [ref] = await likelyBases(top);
  return (
    ref?.replace(/^refs\/(heads|remotes\/origin)\//, "") ?? (await currentBranch(top)) ?? "main"
  );
}
