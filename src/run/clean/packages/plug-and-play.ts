import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { pathInside, type RootPath } from "../../../support/paths.ts";
import type { Move } from "../relocation.ts";
import type { InstallLayout } from "./mirror.ts";

const MAPS = [".pnp.cjs", ".pnp.js", ".pnp.data.json", ".pnp.loader.mjs"];
const PACKAGE_LOCATION = /("packageLocation":\s*")([^"]+)"/g;
/** A package with peers: `<folder>/<id>/<levels up from the folder's parent>/<path>`. */
const VIRTUAL = /^(.*)\/__virtual__\/([^/]+)\/(\d+)\/(.*)$/s;

/** Yarn itself, and the packages that it has unpacked. Its cache of archives stays where it is. */
export const YARN_FOLDERS = [".yarn/releases", ".yarn/plugins", ".yarn/unplugged"];

/** No part of them is a link, because Yarn knows a package by its real path. */
export const YARN_FOLDER: InstallLayout = {
  isLeftOut: () => false,
  isContainer: () => true,
  mayNameProject: () => false,
};

/** Yarn's maps from names to packages, among the names of one folder. */
export function plugAndPlayMaps(names: readonly string[]): string[] {
  return MAPS.filter((name) => names.includes(name));
}

/** Its paths are relative, so workspaces move with it, but Yarn's cache must be found anew. */
export function copyPlugAndPlayMap(name: RootPath, { from, to }: Move): void {
  if (existsSync(join(to, name))) return;
  const fromCopy = (start: string, path: string): string | undefined => {
    const location = resolve(from, start, path);
    const inside = pathInside(from, location);
    if (inside !== undefined && !inside.startsWith(".yarn/cache/")) return undefined;
    return `${relative(join(to, start), location).split(sep).join("/")}/`;
  };
  const relocated = (path: string): string => {
    const [, start, id, levels, rest] = VIRTUAL.exec(path) ?? [];
    if (start === undefined) return fromCopy(".", path) ?? path;
    const moved = fromCopy(start, "../".repeat(Number(levels)) + rest);
    if (moved === undefined) return path;
    const tail = moved.replace(/^(\.\.\/)+/, "");
    return `${start}/__virtual__/${id}/${(moved.length - tail.length) / "../".length}/${tail}`;
  };
  const text = readFileSync(join(from, name), "utf8");
  mkdirSync(to, { recursive: true });
  writeFileSync(
    join(to, name),
    text.replace(
      PACKAGE_LOCATION,
      (_all, key: string, path: string) => `${key}${relocated(path)}"`,
    ),
  );
}
