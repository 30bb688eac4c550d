import type { DiskPath } from "../../support/paths.ts";

const COMPILED_MODULE = /([^/]+?)\.[^/.]+-\d+[^/]*\.pyc$/;

/**
 * Under PYTHONPYCACHEPREFIX, Python keeps bytecode in a tree that repeats each source's absolute
 * path, and opens only that. Gives the source in the project that such a file stands for.
 */
export function sourceOfMirroredBytecode(root: DiskPath, location: DiskPath): DiskPath | undefined {
  if (!location.endsWith(".pyc") || !COMPILED_MODULE.test(location)) return undefined;
  const start = location.indexOf(`${root}/`, 1);
  return start < 0 ? undefined : location.slice(start).replace(COMPILED_MODULE, "$1.py");
}
