import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readEntries } from "../../../inputs/folder-entries.ts";
import { childPath } from "../../../inputs/tree.ts";
import { type RootPath, realLocation } from "../../../support/paths.ts";
import { type Move, Relocation } from "../relocation.ts";
import {
  type Install,
  type InstallLayout,
  isPackage,
  isSmall,
  listInstall,
  mirror,
} from "./mirror.ts";
import { NODE_MODULES, packagesToCopy, workspaceNames } from "./node-modules.ts";
import { copyPlugAndPlayMap, plugAndPlayMaps, YARN_FOLDER, YARN_FOLDERS } from "./plug-and-play.ts";
import {
  isLocalInstall,
  isVirtualEnvironment,
  VIRTUAL_ENVIRONMENT,
} from "./virtual-environment.ts";

/** Which packages of a copy are only links to the original's. The check's variables make up for them. */
export interface Links {
  /** Node packages, in a project whose own packages are linked into `node_modules`. */
  besideWorkspaces: boolean;
  toPythonPackages: boolean;
}

/** What is installed in some of the project's folders, and how to put it into a copy. */
export class Installs {
  /** Turns paths in the installs and in the project into the copy's. */
  readonly relocation: Relocation;
  /** Of everything that `mirror` writes, relative to the root. */
  readonly paths: RootPath[] = [];
  readonly #project: Move;
  readonly #installs: Install[] = [];
  readonly #maps: { name: string; folder: Move }[] = [];

  /** `folders` are relative to the root, and may lie above it. `isWanted` gets the same kind of path. */
  constructor(project: Move, folders: ReadonlySet<string>, isWanted: (path: string) => boolean) {
    this.#project = project;
    for (const folder of folders) {
      if (!this.paths.some((path) => `${folder}/`.startsWith(`${path}/`)))
        this.#search(folder, isWanted);
    }
    this.relocation = new Relocation([...this.#installs, project]);
  }

  mirror(copiesAll: boolean): Links {
    const entries = this.#installs.flatMap(listInstall);
    const ofNode = entries.filter(({ install }) => install.layout === NODE_MODULES);
    const isWhole = copiesAll || isSmall(entries);
    const workspaces = isWhole ? new Set<string>() : workspaceNames(ofNode, this.#project.from);
    const copied = new Set([
      ...packagesToCopy(ofNode, workspaces),
      ...entries.filter(isLocalInstall),
    ]);

    for (const { to } of this.#installs) mkdirSync(to, { recursive: true });
    mirror(entries, this.relocation, (entry) => isWhole || copied.has(entry));
    for (const { name, folder } of this.#maps) copyPlugAndPlayMap(name, folder);

    const linked = isWhole ? [] : entries.filter((entry) => isPackage(entry) && !copied.has(entry));
    const links = (layout: InstallLayout): boolean =>
      linked.some(({ install }) => install.layout === layout);
    return {
      besideWorkspaces: workspaces.size > 0 && links(NODE_MODULES),
      toPythonPackages: links(VIRTUAL_ENVIRONMENT),
    };
  }

  #search(folder: string, isWanted: (path: string) => boolean): void {
    const [from, to] = [join(this.#project.from, folder), join(this.#project.to, folder)];
    const entries = readEntries(from);
    for (const name of plugAndPlayMaps(entries.map((entry) => entry.name))) {
      if (!isWanted(childPath(folder, name))) continue;
      this.#maps.push({ name, folder: { from, to } });
      this.paths.push(childPath(folder, name));
    }
    const names = entries.flatMap(({ name, kind }) => {
      if (kind === "file") return [];
      return name === ".yarn" ? YARN_FOLDERS : [name];
    });
    for (const name of names) {
      const layout = layoutOf(name, join(from, name));
      if (!layout || !isWanted(childPath(folder, name))) continue;
      this.#installs.push({ from: realLocation(join(from, name)), to: join(to, name), layout });
      this.paths.push(childPath(folder, name));
    }
  }
}

function layoutOf(name: string, location: string): InstallLayout | undefined {
  if (name !== "node_modules" && !YARN_FOLDERS.includes(name))
    return isVirtualEnvironment(location) ? VIRTUAL_ENVIRONMENT : undefined;
  if (!statSync(location, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  return name === "node_modules" ? NODE_MODULES : YARN_FOLDER;
}
