import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { aliasTarget } from "./app-alias.ts";

// Plain text can stand for either of these, but the compiler refuses one in place of the other.

/** Relative to the project's root, with forward slashes. Called `path` in the code. */
export type RootPath = string & { readonly pathKind?: "root" };

/** A place on disk, as the system spells it. Called `location` in the code. */
export type DiskPath = string & { readonly pathKind?: "disk" };

/** `location` relative to `root` with forward slashes ("" for the root), if it lies inside. */
export function pathInside(root: DiskPath, location: DiskPath): RootPath | undefined {
  const path = relative(root, location);
  if (path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined;
  return path.split(sep).join("/");
}

/** Follows links as far as the path exists. */
export function realLocation(location: DiskPath): DiskPath {
  const absent: string[] = [];
  for (const folder of foldersUpFrom(location)) {
    try {
      return join(realpathSync.native(folder), absent.join(sep));
    } catch {
      const target = folder === location && aliasTarget(location);
      if (target) return target;
      absent.unshift(basename(folder));
    }
  }
  return location;
}

/** Whether a normalised path leaves the root by its spelling alone, on any system. */
export function spellsOutside(path: string): boolean {
  return /^(\/|[a-z]:\/|\.\.(\/|$))/i.test(path);
}

/** A folder and each one above it. */
export function* foldersUpFrom(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}
