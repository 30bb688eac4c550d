import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { workTreeAt } from "../git/work-tree.ts";
import { CheckpointError } from "../support/errors.ts";
import { foldersUpFrom } from "../support/paths.ts";
import { REGISTRY_PATH } from "./types.ts";

/** Stops at the top of the work tree, so that a nested worktree never speaks for another copy. */
export function findRoot(start: string): string | undefined {
  for (const folder of foldersUpFrom(existingFolder(start))) {
    if (existsSync(join(folder, REGISTRY_PATH))) return folder;
    if (workTreeAt(folder)) break;
  }
  return undefined;
}

export function requireRoot(start: string): string {
  const root = findRoot(start);
  if (root !== undefined) return root;
  throw new CheckpointError(
    "no-registry",
    `No ${REGISTRY_PATH} in ${existingFolder(start)} or above it. Create one with: checkpoint init`,
  );
}

/** The real path of a folder that the user named. */
export function existingFolder(folder: string): string {
  if (existsSync(folder) && statSync(folder).isDirectory()) return realpathSync.native(folder);
  throw new CheckpointError("usage", `${folder} is not a folder. Name one inside the project.`);
}
