import { lazy, remembered } from "../../../support/memo.ts";
import type { Locked, LockGraph, Member } from "./types.ts";

/** What is on disk for a dependency of a member. */
export interface Installed {
  /** Of the package that the member would load. */
  versionFor(locked: Locked, member: Member): string | undefined;
  isInOwnFolder(locked: Locked, member: Member): boolean;
}

/**
 * Gives the dependencies that the install was meant to bring for a member. Where the installer leaves
 * no sign, a group counts as installed if a package is there which nothing else would have brought.
 */
export function installedDependencies(
  graph: LockGraph,
  installed: Installed,
): (member: Member) => Locked[] {
  const { members } = graph;
  const includesDevelopment = graph.includesDevelopment ?? hasDevelopmentPackage(graph, installed);
  const reachers = lazy(() => reachersByPackage(graph));

  const seemsInstalled = (member: Member, wanted: Locked[]): boolean => {
    const isSign = (locked: Locked): boolean => {
      if (member.path !== "" && installed.isInOwnFolder(locked, member)) return true;
      // Hoisting puts every member's packages in one folder, so it may be there for another.
      const version = installed.versionFor(locked, member);
      const broughtBy = reachers().get(`${locked.name} ${version}`) ?? [];
      return version !== undefined && broughtBy.every((other) => other === member);
    };
    const isAsLocked = (locked: Locked): boolean =>
      locked.isOptional || installed.versionFor(locked, member) === locked.version;
    const packages = wanted.filter(({ version }) => version !== undefined);
    return packages.some(isSign) || packages.every(isAsLocked);
  };
  return (member) => {
    const { production, development } = member;
    const wanted = includesDevelopment ? [...production, ...development] : production;
    const isInstalled =
      members.length === 1 || (member.isInstalled ?? seemsInstalled(member, wanted));
    return isInstalled ? wanted : [];
  };
}

function hasDevelopmentPackage(graph: LockGraph, { versionFor }: Installed): boolean {
  const production = graph.members.flatMap((member) => member.production);
  const ofProduction = new Set(packagesReached(graph, production).map(({ name }) => name));
  return graph.members.some((member) =>
    member.development.some(
      (locked) => locked.version && !ofProduction.has(locked.name) && versionFor(locked, member),
    ),
  );
}

/** By a package's name and version, the members that lead to it. */
function reachersByPackage(graph: LockGraph): Map<string, Member[]> {
  const reachers = new Map<string, Member[]>();
  for (const member of graph.members) {
    const declared = [...member.production, ...member.development];
    for (const { name, version } of packagesReached(graph, declared)) {
      remembered(reachers, `${name} ${version}`, () => []).push(member);
    }
  }
  return reachers;
}

function packagesReached(graph: LockGraph, start: Locked[]): Locked[] {
  const reached = new Map(start.map((locked) => [`${locked.name} ${locked.key}`, locked]));
  for (const locked of reached.values()) {
    // A member's own dependencies are counted for that member.
    if (locked.version === undefined) continue;
    for (const next of graph.dependenciesOf(locked)) {
      remembered(reached, `${next.name} ${next.key}`, () => next);
    }
  }
  return [...reached.values()];
}
