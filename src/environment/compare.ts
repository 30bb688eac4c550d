import type { Environment, EnvironmentPart, PackageVersions } from "../store/environment.ts";
import { digestOf } from "../support/digest.ts";
import { withoutRepeats } from "../support/text.ts";

/** A part that is not as it was. One side is absent if the part has come or gone. */
export interface PartChange {
  kind: EnvironmentPart["kind"];
  name: string;
  before: EnvironmentPart | undefined;
  after: EnvironmentPart | undefined;
  /** For packages, where the run's list of them is still there. */
  packages?: PackageChange[];
}

export interface PackageChange {
  name: string;
  before: string | undefined;
  after: string | undefined;
}

/** Of the parts as a set, so that the order in which programs are found makes no difference. */
export function digestOfParts(parts: readonly EnvironmentPart[]): string {
  return digestOf(withoutRepeats(parts.map(identityOf)).sort());
}

function identityOf({ kind, name, digest }: EnvironmentPart): string {
  return `${kind} ${name} ${digest}`;
}

export function changedParts(before: Environment, after: Environment): PartChange[] {
  const [gone, come] = [partsOnlyIn(before, after), partsOnlyIn(after, before)];
  const changes = new Map<string, PartChange>();
  for (const { kind, name } of [...gone, ...come]) {
    const isIt = (part: EnvironmentPart): boolean => part.kind === kind && part.name === name;
    changes.set(`${kind} ${name}`, { kind, name, before: gone.find(isIt), after: come.find(isIt) });
  }
  return [...changes.values()];
}

export function changedPackages(before: PackageVersions, after: PackageVersions): PackageChange[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return withoutRepeats([...old.keys(), ...now.keys()])
    .sort()
    .map((name) => ({ name, before: old.get(name), after: now.get(name) }))
    .filter((change) => change.before !== change.after);
}

function partsOnlyIn(environment: Environment, other: Environment): EnvironmentPart[] {
  const shared = new Set(other.parts.map(identityOf));
  return environment.parts.filter((part) => !shared.has(identityOf(part)));
}
