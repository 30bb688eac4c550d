import { join } from "node:path";
import { lstatAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";
import { MODES } from "./content.ts";
import { git } from "./git.ts";
import { rowsOf } from "./listing.ts";
import { workTreeAt } from "./work-tree.ts";

/**
 * What git tracks below `folder`, has not checked out, and so does not call deleted: the files that
 * a sparse checkout leaves out, and submodules at any depth, which end in "/".
 */
export async function listNotCheckedOut(folder: DiskPath): Promise<string[]> {
  const absent: string[] = [];
  const repositories = [""];
  for (const prefix of repositories) {
    const listing = await git(["ls-files", "-z", "--stage", "-t"], { cwd: join(folder, prefix) });
    for (const { words, path: inner } of rowsOf(listing)) {
      const [tag, mode] = words;
      const path = prefix + inner;
      if (mode === MODES.submodule) {
        (workTreeAt(join(folder, path)) ? repositories : absent).push(`${path}/`);
      } else if (tag === "S" && !lstatAt(join(folder, path))) {
        absent.push(path);
      }
    }
  }
  return absent;
}
