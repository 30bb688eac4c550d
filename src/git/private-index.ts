import { encodeName } from "../support/raw-names.ts";
import type { GitEntry } from "./content.ts";
import { type GitOptions, git } from "./git.ts";

/** With these, writing an index of our own leaves nothing in the repository and starts no hook. */
export const PRIVATE_INDEX = [
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.ignoreStat=false",
  "core.hooksPath=/dev/null",
].flatMap((setting) => ["-c", setting]);

export async function addToIndex(entries: readonly GitEntry[], options: GitOptions): Promise<void> {
  const input = encodeName(
    entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join(""),
  );
  await git([...PRIVATE_INDEX, "update-index", "-z", "--index-info"], { ...options, input });
}
