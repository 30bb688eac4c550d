import { childEnvironment } from "../../inputs/variables.ts";
import type { Task } from "../../registry/types.ts";
import type { DiskPath } from "../../support/paths.ts";
import type { Relocation } from "./relocation.ts";

/** CI jobs put these inside the project to have them cached. They hold no source, and stay there. */
const TOOL_FOLDERS =
  /^(HOME|USERPROFILE|(CARGO|RUSTUP|GRADLE_USER|JAVA)_HOME|XDG_\w+|GOROOT|\w*CACHE\w*)$/i;

/** The check's variables, in which PATH, PYTHONPATH, VIRTUAL_ENV and the like lead to the copy. */
export function variablesInCopy(
  root: DiskPath,
  task: Task,
  env: NodeJS.ProcessEnv,
  relocation: Relocation,
): NodeJS.ProcessEnv {
  const variables = Object.entries(childEnvironment(root, task, env)).map(([name, value]) => [
    name,
    value === undefined || TOOL_FOLDERS.test(name) ? value : relocation.inText(value),
  ]);
  return Object.fromEntries(variables);
}
