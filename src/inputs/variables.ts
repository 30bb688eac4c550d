import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { withoutGitLocals } from "../git/git.ts";
import { findExecutable, inThisSystemsLayout } from "../platform/index.ts";
import type { Task } from "../registry/types.ts";
import type { DiskPath } from "../support/paths.ts";
import { foldersUpToRoot } from "./automatic.ts";

export const SIGNING_KEY_VARIABLE = "CHECKPOINT_SIGNING_KEY";

/** The variables that the check sees, before the project's own tools are put on PATH. */
export function declaredEnvironment(task: Task, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = withoutGitLocals(env);
  delete inherited[SIGNING_KEY_VARIABLE];
  for (const [name, value] of Object.entries(task.setEnv)) {
    inherited[spellingIn(inherited, name)] = value;
  }
  return inherited;
}

/** For one start of the check. Its fingerprint is that of `task` itself. */
export function withVariables(task: Task, variables: Task["setEnv"]): Task {
  return { ...task, setEnv: { ...task.setEnv, ...variables } };
}

export function childEnvironment(
  root: DiskPath,
  task: Task,
  env: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const declared = declaredEnvironment(task, env);
  const pathName = spellingIn(declared, "PATH");
  const bins = foldersUpToRoot(task.cwd).map((folder) =>
    join(root, folder, "node_modules", ".bin"),
  );
  const cwd = join(root, task.cwd);
  const withPath = (...folders: (string | undefined)[]): NodeJS.ProcessEnv => ({
    ...declared,
    [pathName]: folders.filter(Boolean).join(delimiter),
    // Programs that trust PWD would otherwise name the folder that we were started in.
    PWD: cwd,
  });
  const plain = withPath(...bins, declared[pathName]);
  const bin = virtualEnvironmentBin(root, task);
  if (!bin) return plain;

  // Stored passes hold the digests of `tools` as they are found without that folder.
  const binFirst = withPath(bin, plain[pathName]);
  const hidesTool = task.tools.some((name) => {
    const usual = findExecutable(name, cwd, plain);
    return usual !== undefined && usual !== findExecutable(name, cwd, binFirst);
  });
  return hidesTool ? withPath(plain[pathName], bin) : binFirst;
}

/**
 * The folder of `.venv/bin/python` and the like. Without it on PATH, a test that starts its package's
 * command by name would get some other install's, and pass or fail whatever the sources say.
 */
export function virtualEnvironmentBin(root: DiskPath, { argv, cwd }: Task): DiskPath | undefined {
  const [program = ""] = argv;
  if (!/(^|[\\/])(bin|Scripts)[\\/][^\\/]+$/.test(program)) return undefined;
  const bin = dirname(inThisSystemsLayout(resolve(root, cwd, program)));
  return existsSync(join(bin, "..", "pyvenv.cfg")) ? bin : undefined;
}

/** The file that the check would start under this name. */
export function findProgram(
  { root, env }: { root: DiskPath; env: NodeJS.ProcessEnv },
  task: Task,
  name: string,
): DiskPath | undefined {
  return findExecutable(name, join(root, task.cwd), childEnvironment(root, task, env));
}

/** Whether an entry of a task's `env` names the variable. A star stands for any text. */
export function declaresVariable(entries: readonly string[], name: string): boolean {
  const flags = process.platform === "win32" ? "i" : "";
  const asPattern = (entry: string): string =>
    entry.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*");
  return entries.some((entry) => new RegExp(`^${asPattern(entry)}$`, flags).test(name));
}

/** The entries of `env`, with each pattern replaced by the variables that it matches, if any. */
export function declaredNames(task: Task, env: NodeJS.ProcessEnv): string[] {
  const names = task.env.flatMap((entry) => {
    if (!entry.includes("*")) return [entry];
    const matched = Object.keys(env).filter((name) => declaresVariable([entry], name));
    return matched.length > 0 ? matched.sort() : [entry];
  });
  return [...new Set(names)];
}

export function variableIn(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const spelling = spellingIn(env, name);
  return Object.hasOwn(env, spelling) ? env[spelling] : undefined;
}

/** Windows ignores the case of variables' names; a copy of `process.env` does not. */
function spellingIn(env: NodeJS.ProcessEnv, name: string): string {
  if (process.platform !== "win32") return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}
