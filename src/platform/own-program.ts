import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { findExecutable } from "./executable.ts";
import { isSingleExecutable } from "./single-executable.ts";
import { isWindows } from "./system.ts";

/** The file that a user would type to start this very copy of checkpoint. */
export function ownProgram(): string {
  // Every bundle lies beside it, the library's included.
  return isSingleExecutable
    ? process.execPath
    : fileURLToPath(new URL("checkpoint.cjs", import.meta.url));
}

/** The argv that starts this copy again, with no help from PATH or a shell. */
export function ownCommand(args: readonly string[]): [program: string, ...args: string[]] {
  return isSingleExecutable ? [ownProgram(), ...args] : [process.execPath, ownProgram(), ...args];
}

/** What to type to start this copy. Windows heeds no #! line, and its bash drops backslashes. */
export function typedOwnProgram(): string[] {
  if (!isWindows) return [ownProgram()];
  const program = ownProgram().replaceAll("\\", "/");
  return isSingleExecutable ? [program] : ["node", program];
}

/** The path of this single executable, if typing `checkpoint` would not start it. */
export function executableOffPath(): string | undefined {
  if (!isSingleExecutable) return undefined;
  const onPath = findExecutable("checkpoint", process.cwd(), process.env);
  const isThisOne = onPath !== undefined && realpathSync(onPath) === realpathSync(ownProgram());
  return isThisOne ? undefined : ownProgram();
}
