import { join } from "node:path";
import { jsonAt, textAt } from "../../../support/optional-files.ts";
import { type DiskPath, pathInside, realLocation } from "../../../support/paths.ts";
import { listPackages } from "../node-modules.ts";
import { type Outline, parseOutline, sectionOf, textIn } from "../outline.ts";
import { declaredIn } from "./declared.ts";
import type { Locked, LockGraph } from "./types.ts";

export function readYarnLock(text: string, folder: DiskPath): LockGraph {
  const lock = parseOutline(text);
  const entries = new Map<string, Outline | string>();
  for (const [descriptors, entry] of lock) {
    for (const one of descriptors.split(/, */)) entries.set(one.replaceAll('"', ""), entry);
  }

  // A range that `resolutions` overrides may have no entry, and is passed over.
  const resolve = (name: string, range: string, isOptional: boolean): Locked[] => {
    const key = [`${name}@${range}`, `${name}@npm:${range}`].find((it) => entries.has(it)) ?? "";
    const entry = entries.get(key);
    const isLink = textIn(entry, "linkType") === "soft" || range.startsWith("link:");
    const version = isLink ? undefined : textIn(entry, "version");
    const isForSomePlatforms = textIn(entry, "conditions") !== undefined;
    return [{ name, key, version, isOptional: isOptional || isForSomePlatforms }];
  };
  const dependenciesOf = ({ key }: Locked): Locked[] => {
    const entry = entries.get(key);
    const meta = sectionOf(entry, "dependenciesMeta");
    return ["dependencies", "optionalDependencies"].flatMap((section) =>
      [...sectionOf(entry, section)].flatMap(([name, range]) => {
        const isOptional = textIn(meta.get(name), "optional") === "true";
        return resolve(name, String(range), isOptional || section === "optionalDependencies");
      }),
    );
  };
  const declaredAt = (path: string) =>
    declaredIn(jsonAt(join(folder, path, "package.json")), resolve);

  if (lock.has("__metadata")) {
    const members = [...lock.values()].flatMap((entry) => {
      const [locator, path] = /^.+@workspace:(.*)$/s.exec(textIn(entry, "resolution") ?? "") ?? [];
      if (!locator || !path) return [];
      const isInstalled = wasFocusedOn(folder, locator);
      return [{ path: path === "." ? "" : path, ...declaredAt(path), isInstalled }];
    });
    return { members, dependenciesOf, installCommand: ["yarn", "install", "--immutable"] };
  }

  // Yarn 1 installs every member, and its lockfile does not list them.
  const { flags } = jsonAt(join(folder, "node_modules/.yarn-integrity"));
  return {
    members: linkedMembers(folder).map((path) => ({
      path,
      ...declaredAt(path),
      isInstalled: true,
    })),
    dependenciesOf,
    includesDevelopment: Array.isArray(flags) ? !flags.includes("production") : undefined,
    // Without --check-files it trusts its own notes, and would not bring back a deleted package.
    installCommand: ["yarn", "install", "--frozen-lockfile", "--check-files"],
  };
}

/** `yarn workspaces focus` leaves the other members out of the state, or in it with no dependencies. */
function wasFocusedOn(folder: DiskPath, locator: string): false | undefined {
  const state = textAt(join(folder, "node_modules/.yarn-state.yml"));
  return state === undefined || state.includes(`"${locator}"`) ? undefined : false;
}

function linkedMembers(folder: DiskPath): string[] {
  const modules = join(folder, "node_modules");
  const { topLevelPatterns } = jsonAt(join(modules, ".yarn-integrity"));
  // A `link:` dependency is a link too, but its own dependencies are not installed.
  const isPlainLink = (name: string): boolean =>
    Array.isArray(topLevelPatterns) &&
    topLevelPatterns.some((pattern) => String(pattern).startsWith(`${name}@link:`));
  const members = listPackages(modules).links.filter((name) => !isPlainLink(name));
  return [
    "",
    ...members.flatMap((it) => pathInside(folder, realLocation(join(modules, it))) ?? []),
  ];
}
