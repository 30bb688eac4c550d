import { join } from "node:path";
import { statAt, textAt } from "../../../support/optional-files.ts";
import type { DiskPath } from "../../../support/paths.ts";
import { type Outline, parseOutline, sectionOf, textIn } from "../outline.ts";
import type { Locked, LockGraph, Member } from "./types.ts";

export function readPnpmLock(text: string, folder: DiskPath): LockGraph {
  const lock = parseOutline(text);
  // Before lockfile version 9, dependencies were under `packages`, whose keys began with a slash.
  const snapshots = sectionOf(lock, lock.has("snapshots") ? "snapshots" : "packages");

  const listed = (entry: Outline | string | undefined, section: string): Locked[] =>
    [...sectionOf(entry, section)].map(([name, value]) => {
      const reference = typeof value === "string" ? value : (textIn(value, "version") ?? "");
      const spellings = [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`];
      // An alias's reference is a whole key, such as "is-number@7.0.0".
      const key = spellings.find((spelling) => snapshots.has(spelling)) ?? reference;
      const version = /^(?:\/?@?[^@:(]+@)?(\d+\.\d+\.\d+[^(_]*)/.exec(reference)?.[1];
      return { name, key, version, isOptional: section === "optionalDependencies" };
    });
  const production = (entry: Outline | string | undefined): Locked[] => [
    ...listed(entry, "dependencies"),
    ...listed(entry, "optionalDependencies"),
  ];

  const settings = textAt(join(folder, "node_modules/.modules.yaml")) ?? "";
  const importers = lock.has("importers") ? sectionOf(lock, "importers") : new Map([[".", lock]]);
  const members = [...importers].map(([path, entry]): Member => {
    const declared = {
      production: production(entry),
      development: listed(entry, "devDependencies"),
    };
    const isLinked = ({ name }: Locked): unknown =>
      statAt(join(folder, path, "node_modules", name));
    const hasLinks = [...declared.production, ...declared.development].some(isLinked);
    const isHoisted = /nodeLinker"?: "?hoisted/.test(settings);
    return {
      path: path === "." ? "" : path,
      ...declared,
      isInstalled: isHoisted ? undefined : hasLinks,
    };
  });
  const included = /devDependencies"?: (true|false)/.exec(settings)?.[1];
  return {
    members,
    dependenciesOf: ({ key }) => production(snapshots.get(key)),
    includesDevelopment: included === undefined ? undefined : included === "true",
    installCommand: ["pnpm", "install", "--frozen-lockfile"],
  };
}
