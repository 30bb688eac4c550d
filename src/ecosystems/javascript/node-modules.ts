import type { Dirent } from "node:fs";
import { join } from "node:path";
import { append } from "../../support/lists.ts";
import { entriesAt, jsonAt, textOf } from "../../support/optional-files.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import type { InstallContents } from "../environment-types.ts";

const IN_NODE_MODULES = /^.*[\\/]node_modules(?=[\\/])/s;

/** The packages directly in one node_modules. */
export function listPackages(modules: DiskPath): {
  names: string[];
  links: string[];
  folders: DiskPath[];
} {
  const listed = { names: [] as string[], links: [] as string[], folders: [] as DiskPath[] };
  const list = (scope: string): void => {
    listed.folders.push(join(modules, scope));
    for (const entry of entriesAt(join(modules, scope))) {
      if (!isPackageOrScope(entry)) continue;
      if (scope === "" && entry.name.startsWith("@")) {
        list(`${entry.name}/`);
        continue;
      }
      listed.names.push(scope + entry.name);
      if (entry.isSymbolicLink()) listed.links.push(scope + entry.name);
    }
  };
  list("");
  return { ...listed, names: listed.names.sort(), links: listed.links.sort() };
}

/** Every `status` asks this, so it stops at the first package and opens a scope only if it must. */
export function hasPackages(modules: DiskPath): boolean {
  const isPackage = (entry: Dirent): boolean =>
    isPackageOrScope(entry) && !entry.name.startsWith("@");
  return entriesAt(modules).some(isPackage) || listPackages(modules).names.length > 0;
}

/** Names that start with a dot are tools' caches. */
function isPackageOrScope(entry: Dirent): boolean {
  return !entry.name.startsWith(".") && !entry.isFile();
}

/** A package that is a link to a folder of sources, as made by a workspace or by `npm link`. */
export function isLinkedPackage(real: DiskPath): boolean {
  return !IN_NODE_MODULES.test(real);
}

/** For installers that keep no list: reads each package's own package.json. */
export function walkPackages(projects: readonly DiskPath[]): InstallContents {
  const top = realLocation(projects[0] ?? "");
  const contents: InstallContents = { packages: [], written: [], watched: [] };
  const seen = new Set<DiskPath>();
  const waiting = new Set(projects.map((folder) => realLocation(join(folder, "node_modules"))));
  for (const modules of waiting) {
    const { names, links, folders } = listPackages(modules);
    const isLink = new Set(links);
    if (names.length > 0 || modules === join(top, "node_modules"))
      append(contents.watched, folders);
    for (const name of names) {
      const real = isLink.has(name) ? realLocation(join(modules, name)) : join(modules, name);
      if (seen.has(real)) continue;
      seen.add(real);
      if (isLinkedPackage(real)) {
        contents.packages.push({ name, version: "linked" });
        if (pathInside(top, real) !== undefined) waiting.add(join(real, "node_modules"));
        continue;
      }
      const manifest = join(real, "package.json");
      const version = textOf(jsonAt(manifest).version) ?? "unknown";
      contents.packages.push({ name, version, detail: pathInside(top, real) ?? "" });
      contents.written.push(manifest);
      contents.watched.push(manifest);
      waiting.add(join(real, "node_modules"));
      // In an isolated install, a package's dependencies lie beside the folder that it links to.
      waiting.add(IN_NODE_MODULES.exec(real)?.[0] ?? modules);
    }
  }
  return contents;
}
