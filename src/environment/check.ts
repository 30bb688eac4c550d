import { join, resolve } from "node:path";
import type { Check } from "../ecosystems/environment-types.ts";
import { foldersUpToRoot } from "../inputs/automatic.ts";
import type { ScanSubject } from "../inputs/scan.ts";
import { childEnvironment, virtualEnvironmentBin } from "../inputs/variables.ts";
import type { Task } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { isFolder } from "../support/optional-files.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";

/** Describes tasks to the ecosystems. Tasks with the same context share one copy of the variables. */
export function checkDescriber({ root, env }: ScanSubject): (task: Task) => Check {
  const variables = new Map<string, NodeJS.ProcessEnv>();
  return (task) => {
    // `cargo +nightly test` chooses a toolchain by its first argument.
    const toolchain = task.argv[1]?.match(/^\+.*/);
    const bin = virtualEnvironmentBin(root, task);
    const context = JSON.stringify([task.cwd, task.setEnv, toolchain, bin && [bin, task.tools]]);
    return {
      root,
      cwd: join(root, task.cwd),
      folders: foldersUpToRoot(folderOfWork(root, task)).map((folder) => join(root, folder)),
      argv: task.argv,
      env: remembered(variables, context, () => childEnvironment(root, task, env)),
      context,
    };
  };
}

/** `npm --prefix web test` and `cd web && npm test` load the packages of `web`. */
function folderOfWork(root: DiskPath, { argv, cwd }: Task): string {
  const named = /(?:^| )(?:cd|-C|--prefix|--cwd|--dir|--directory|--project)[ =]([\w./-]+)/.exec(
    argv.join(" "),
  )?.[1];
  const folder = named && resolve(root, cwd, named);
  const isBelow = folder && pathInside(join(root, cwd), folder) && isFolder(folder);
  return (isBelow && pathInside(root, folder)) || cwd;
}
