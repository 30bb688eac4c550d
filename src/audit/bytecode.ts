import type { FilesBefore } from "./files-before.ts";
import type { Accesses } from "./trace/access-tracker.ts";

/** `lib/__pycache__/tax.cpython-312.pyc` is compiled from `lib/tax.py`. */
const BYTECODE = /(^|\/)__pycache__\/([^/]+?)\.[^/.]+-\d+[^/]*\.pyc$/;

export function isBytecode(path: string): boolean {
  return BYTECODE.test(path);
}

/** Python opens only the bytecode of a module that it has compiled before, yet the source decides. */
export function withPythonSources(accesses: Accesses, filesBefore: FilesBefore): Accesses {
  const sources = [...accesses.read]
    .filter(isBytecode)
    .map((path) => path.replace(BYTECODE, "$1$2.py"))
    .filter((path) => filesBefore.at(path).kind === "found");
  return { ...accesses, read: new Set([...accesses.read, ...sources]) };
}
