import { accessSync, constants, statSync } from "node:fs";
import { delimiter, extname, isAbsolute, resolve } from "node:path";
import { aliasTarget } from "../support/app-alias.ts";
import { isWindows } from "./system.ts";
import { inThisSystemsLayout } from "./virtual-environment.ts";

/** The absolute path of the file that `command` would start. Starts nothing. */
export function findExecutable(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): string | undefined {
  return searchPath(command, cwd, env).find(isExecutable);
}

/**
 * What to start for a helper of ours, such as git. Given a bare name, Windows would take a
 * `git.exe` in the working folder first, which is the project's.
 */
export function findHelper(name: string, env: NodeJS.ProcessEnv): string | undefined {
  if (!isWindows) return name;
  const folders = (windowsList(env, "PATH") ?? []).filter(isAbsolute);
  return folders.map((folder) => resolve(folder, `${name}.exe`)).find(isExecutable);
}

/** Every place where `command` is looked for, in order. */
export function searchPath(command: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  if (isWindows) return windowsSearchPath(command, cwd, env);
  if (command.includes("/")) return [inThisSystemsLayout(resolve(cwd, command))];
  const folders = (env.PATH ?? "/usr/bin:/bin").split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, command));
}

/** npm puts a shell script `tsc` beside `tsc.cmd`, and only the name with an extension can start. */
function windowsSearchPath(command: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const listed = windowsList(env, "PATHEXT") ?? [".com", ".exe", ".bat", ".cmd"];
  const extensions = listed.map((extension) => extension.toLowerCase());
  const isPath = /[\\/:]/.test(command);
  const names = extensions.map((extension) => command + extension);
  if (extensions.includes(extname(command).toLowerCase())) names.unshift(command);
  // A script with a #! line, unless `./gradlew` has a `gradlew.bat` beside it.
  else if (isPath || extname(command) !== "") names.push(command);
  if (isPath) return names.map((name) => inThisSystemsLayout(resolve(cwd, name)));
  const folders = windowsList(env, "PATH") ?? [];
  return folders.flatMap((folder) => names.map((name) => resolve(cwd, folder, name)));
}

/** A copy of the environment has lost Windows's indifference to case: `Path` is usual. */
function windowsList(env: NodeJS.ProcessEnv, name: string): string[] | undefined {
  const value = env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  return value?.replaceAll('"', "").split(";").filter(Boolean);
}

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return aliasTarget(path) !== undefined;
  }
}
