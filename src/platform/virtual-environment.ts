import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { DiskPath } from "../support/paths.ts";
import { isWindows } from "./system.ts";

const [OUR_FOLDER, OTHER_FOLDER] = isWindows ? ["Scripts", "bin"] : ["bin", "Scripts"];

/**
 * A Python virtual environment keeps its programs in `Scripts` on Windows, and elsewhere in `bin`.
 * One registry serves every system, so a path into the other system's folder leads into ours.
 */
export function inThisSystemsLayout(program: DiskPath): DiskPath {
  const folder = dirname(program);
  if (basename(folder) !== OTHER_FOLDER || existsSync(folder)) return program;
  const venv = dirname(folder);
  return existsSync(join(venv, "pyvenv.cfg")) ? join(venv, OUR_FOLDER, basename(program)) : program;
}
