import { fileURLToPath } from "node:url";
import { isSingleExecutable } from "./single-executable.ts";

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
