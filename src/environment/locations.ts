import { basename, dirname, join, resolve } from "node:path";
import { homeFolder } from "../platform/home.ts";
import { type DiskPath, pathInside, realLocation } from "../support/paths.ts";

interface Place {
  root: DiskPath;
  env: NodeJS.ProcessEnv;
}

/** As a record has it, so that the project can be moved and a pushed record does not name the user. */
export function spell({ root, env }: Place, location: DiskPath): string {
  const inHome = pathInside(homeFolder(env), location);
  return pathInside(root, location) ?? (inHome === undefined ? location : `~/${inHome}`);
}

export function locate({ root, env }: Place, spelled: string): DiskPath {
  return spelled.startsWith("~/")
    ? join(homeFolder(env), spelled.slice(2))
    : resolve(root, spelled);
}

/** Follows the links in a program's folder: fnm puts one on PATH that goes away with the shell. */
export function steadyLocation(program: DiskPath): DiskPath {
  return join(realLocation(dirname(program)), basename(program));
}
