import { git } from "./git.ts";
import { fieldsOf } from "./listing.ts";
import type { Repository } from "./revisions.ts";

export interface Ancestor {
  commit: string;
  /** Along first parents; 0 for the commit that was asked about. */
  commitsBehind: number;
  /** The paths, from the top, at which it differs from that commit. Valid until the next is taken. */
  differing: ReadonlySet<string>;
}

/** The commit itself and at most `most` of its first parents, nearest first, from one git process. */
export async function ancestorsOf(
  { top }: Repository,
  commit: string,
  most: number,
): Promise<Iterable<Ancestor>> {
  const list = await git(["rev-list", "--first-parent", "--parents", `-${most}`, commit, "--"], {
    cwd: top,
  });
  // Each line is "commit parent…". With its first parent alone, a merge is diffed like any commit.
  const pairs = list
    .toString()
    .split("\n")
    .map((line) => line.split(" ").slice(0, 2))
    .filter((pair) => pair.length === 2);
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const diffs = await git(["diff-tree", "--stdin", "--always", "--no-renames", "-r", "-z"], {
    cwd: top,
    input,
  });
  return walk(
    commit,
    pairs.map(([, parent = ""]) => parent),
    fieldsOf(diffs),
  );
}

/** `fields` has each commit's id, and after it a header and a path for each file that it changed. */
function* walk(start: string, parents: string[], fields: string[]): Generator<Ancestor> {
  const atStart = new Map<string, string>();
  const differing = new Set<string>();
  yield { commit: start, commitsBehind: 0, differing };
  let at = 0;
  for (const [index, commit] of parents.entries()) {
    for (at++; fields[at]?.startsWith(":"); at += 2) {
      const [oldMode, newMode, oldId, newId] = (fields[at] ?? "").slice(1).split(" ");
      const path = fields[at + 1] ?? "";
      if (!atStart.has(path)) atStart.set(path, `${newMode} ${newId}`);
      if (atStart.get(path) === `${oldMode} ${oldId}`) differing.delete(path);
      else differing.add(path);
    }
    yield { commit, commitsBehind: index + 1, differing };
  }
}
