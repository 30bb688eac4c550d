import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type CiSetup, ciSetupsIn } from "../../ecosystems/ci-setup.ts";
import { whichAreIgnored } from "../../git/listing.ts";
import { foldersUpToRoot } from "../../inputs/automatic.ts";
import type { TaskFile } from "../../registry/keys.ts";
import { readIfPresent } from "../../support/files.ts";
import { decodeText, withoutRepeats } from "../../support/text.ts";

/** Where a job finds the executable, in a project that has no package manager to install it. */
export const URL_VARIABLE = "CHECKPOINT_URL";

const LOCKFILES = [
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "uv.lock",
  "poetry.lock",
];

/** What a workflow has to do for one project. Folders are from the top of the repository. */
export interface WorkflowNeeds {
  root: string;
  evidence: string;
  setups: (CiSetup & { folder: string })[];
  /** What starts the pinned package. Without it, the executable is downloaded. */
  exec: string | undefined;
  isPinned: boolean;
  /** Whether some task demands platforms, so that one job cannot answer for all. */
  needsMatrix: boolean;
  defaultBranch: string;
}

export async function workflowNeeds(
  top: string,
  root: string,
  {
    tasks,
    evidence,
  }: { tasks: Pick<TaskFile, "cwd" | "required" | "platforms">[]; evidence: string },
  defaultBranch: string,
): Promise<WorkflowNeeds> {
  const inRoot = withoutRepeats([
    ".",
    ...tasks.flatMap(({ cwd = "." }) => foldersUpToRoot(cwd).reverse()),
  ]);
  const folders = withoutRepeats([
    ...foldersUpToRoot(root).reverse(),
    ...inRoot.map((path) => posix.join(root, path)),
  ]);
  const text = (path: string): string =>
    decodeText(readIfPresent(join(top, path), { followLink: true }) ?? Buffer.alloc(0));
  // CI's checkout lacks a lockfile that git ignores.
  const ignored = await whichAreIgnored(
    top,
    folders.flatMap((folder) => LOCKFILES.map((name) => posix.join(folder, name))),
  );
  const setups = folders.flatMap((folder) => {
    const pathOf = (name: string): string => posix.join(folder, name);
    const has = (name: string): boolean =>
      !ignored.has(pathOf(name)) && existsSync(join(top, pathOf(name)));
    return ciSetupsIn({ has, pathOf, text: (name) => text(pathOf(name)) }).map((setup) => ({
      ...setup,
      folder,
    }));
  });
  const above = foldersUpToRoot(root);
  return {
    root,
    evidence: posix.join(root, evidence),
    setups,
    exec: setups.findLast(({ folder, exec }) => exec && above.includes(folder))?.exec,
    isPinned: above.some((folder) =>
      text(posix.join(folder, "package.json")).includes('"checkpoint-runner"'),
    ),
    needsMatrix: tasks.some(
      ({ required = true, platforms = [] }) => required && platforms.length > 0,
    ),
    defaultBranch,
  };
}
