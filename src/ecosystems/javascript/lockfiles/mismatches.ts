import { join } from "node:path";
import { remembered } from "../../../support/memo.ts";
import { jsonAt, statAt, textOf } from "../../../support/optional-files.ts";
import { type DiskPath, foldersUpFrom, pathInside, realLocation } from "../../../support/paths.ts";
import type { StaleInstall } from "../../environment-types.ts";
import { isLinkedPackage } from "../node-modules.ts";
import { splitAtName } from "../outline.ts";
import { readInstall } from "../packages.ts";
import { installedDependencies } from "./installed-groups.ts";
import type { Locked, LockGraph, Member } from "./types.ts";

interface Where {
  /** The lockfile's. */
  folder: DiskPath;
  cwd: DiskPath;
  plugAndPlay: DiskPath | undefined;
}

interface Found {
  /** Absent for a linked package, which is never a mismatch. */
  version: string | undefined;
  location: DiskPath;
  /** These came in its own archive, at whatever version its author had. */
  bundled: unknown;
}

type Finder = (locked: Locked, from: DiskPath) => Found | undefined;

/**
 * Follows the lockfile's dependencies through the install as Node would, and lists those that are
 * absent or at another version. What a filter or `--omit=dev` has left out is not followed.
 */
export function mismatches(graph: LockGraph, where: Where): StaleInstall["packages"] {
  const find = where.plugAndPlay ? plugAndPlayFinder(where.plugAndPlay) : nodeModulesFinder();
  const locationOf = ({ path }: Member): DiskPath => join(where.folder, path);
  const wantedBy = installedDependencies(graph, {
    versionFor: (locked, member) => find(locked, locationOf(member))?.version,
    isInOwnFolder: ({ name }, member) =>
      statAt(join(locationOf(member), "node_modules", name)) !== undefined,
  });

  const waiting: [Locked, DiskPath][] = [];
  const visited = new Set<string>();
  const visit = (member: Member): void => {
    if (visited.has(member.path)) return;
    visited.add(member.path);
    for (const locked of wantedBy(member)) waiting.push([locked, locationOf(member)]);
  };
  // A check inside one member does not load the others, unless it depends on them.
  const around = graph.members.filter((it) => pathInside(locationOf(it), where.cwd) !== undefined);
  for (const member of around.length > 1 ? around : graph.members) visit(member);
  const memberAt = new Map(graph.members.map((member) => [locationOf(member), member]));

  const packages = new Map<string, StaleInstall["packages"][number]>();
  for (const [locked, from] of waiting) {
    const { name, key, version: wanted, isOptional } = locked;
    const found = isOptional ? undefined : find(locked, from);
    const member = found && memberAt.get(found.location);
    if (member) visit(member);
    if (isOptional || wanted === undefined || (found && found.version === undefined)) continue;
    if (!found || plainVersion(found.version ?? "") !== plainVersion(wanted)) {
      packages.set(`${name} ${wanted}`, { name, installed: found?.version, wanted });
    } else if (!visited.has(`${key} ${found.location}`)) {
      visited.add(`${key} ${found.location}`);
      const isBundled = ({ name }: Locked): boolean =>
        found.bundled === true || (Array.isArray(found.bundled) && found.bundled.includes(name));
      for (const next of graph.dependenciesOf(locked)) {
        if (!isBundled(next)) waiting.push([next, found.location]);
      }
    }
  }
  return [...packages.values()];
}

function nodeModulesFinder(): Finder {
  const known = new Map<DiskPath, { found: Found | undefined }>();
  const read = (spelled: DiskPath): Found | undefined => {
    if (!statAt(join(spelled, "package.json"))) return undefined;
    const location = realLocation(spelled);
    const manifest = jsonAt(join(location, "package.json"));
    const version = isLinkedPackage(location) ? undefined : textOf(manifest.version);
    return {
      version,
      location,
      bundled: manifest.bundleDependencies ?? manifest.bundledDependencies,
    };
  };
  return ({ name }, from) => {
    for (const folder of foldersUpFrom(from)) {
      const spelled = join(folder, "node_modules", name);
      const { found } = remembered(known, spelled, () => ({ found: read(spelled) }));
      if (found) return found;
    }
    return undefined;
  };
}

/** Plug'n'Play lists packages under their own names, so an alias is looked up by its target. */
function plugAndPlayFinder(file: DiskPath): Finder {
  const versions = new Map<string, string[]>();
  for (const { name, version } of readInstall(file).packages) {
    remembered(versions, name, () => []).push(version);
  }
  return ({ name, key, version: wanted = "" }) => {
    const target = /@npm:(@?[^@]+@.*)$/s.exec(key)?.[1];
    const installed = versions.get(target ? splitAtName(target)[0] : name);
    // Another version of an alias's target may be there for a package that uses its real name.
    if (!installed || (target && !installed.includes(wanted))) return undefined;
    const version = installed.includes(wanted) ? wanted : installed[0];
    return {
      version: /^\d/.test(version ?? "") ? version : undefined,
      location: file,
      bundled: [],
    };
  };
}

/** Registries publish "v1.0.0+build" as "1.0.0". */
function plainVersion(version: string): string {
  return version.replace(/^[v=]|\+.*/g, "");
}
