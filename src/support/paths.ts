import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** `location` relative to `root` with forward slashes ("" for the root), if it lies inside. */
export function pathInside(root: string, location: string): string | undefined {
  const path = relative(root, location);
  if (path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined;
  return path.split(sep).join("/");
}

/** Follows links as far as the path exists. */
export function realLocation(location: string): string {
  try {
    return realpathSync.native(location);
  } catch {
    const parent = dirname(location);
    return parent === location ? location : join(realLocation(parent), basename(location));
  }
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
