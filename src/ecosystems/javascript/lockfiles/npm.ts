import { join, posix } from "node:path";
import { fieldsOf, jsonAt, statAt, textOf } from "../../../support/optional-files.ts";
import type { DiskPath } from "../../../support/paths.ts";
import { declaredIn } from "./declared.ts";
import type { Locked, LockGraph, Member } from "./types.ts";

type Entries = Map<string, Record<string, unknown>>;

export function readNpmLock(text: string, folder: DiskPath): LockGraph {
  const lock = fieldsOf(JSON.parse(text));
  const entries: Entries = lock.packages
    ? new Map(Object.entries(fieldsOf(lock.packages)).map(([key, it]) => [key, fieldsOf(it)]))
    : entriesOfVersion1(lock, folder);

  /** The lockfile mirrors node_modules, so a name is found as Node would find it. */
  const resolve = (from: string, name: string, isOptional: boolean): Locked[] => {
    for (let base = from; ; base = posix.dirname(base)) {
      const key = posix.join(base, "node_modules", name);
      const entry = entries.get(key);
      const version = entry?.link ? undefined : textOf(entry?.version);
      if (entry) return [{ name, key, version, isOptional }];
      if (base === "" || base === ".") return [];
    }
  };
  const declaredBy = (key: string) =>
    declaredIn(entries.get(key) ?? {}, (name, _range, isOptional) =>
      resolve(key, name, isOptional),
    );

  const links = new Map([...entries].flatMap(([key, it]) => (it.link ? [[it.resolved, key]] : [])));
  const members = [...entries.keys()]
    .filter((key) => !key.includes("node_modules/") && !key.startsWith(".."))
    .map((path): Member => {
      // `npm ci -w a` links only the members that it installs.
      const link = links.get(path);
      const isInstalled = link ? statAt(join(folder, link)) !== undefined : undefined;
      return { path, ...declaredBy(path), isInstalled };
    });
  return {
    members,
    dependenciesOf: ({ key }) => declaredBy(key).production,
    installCommand: ["npm", "ci"],
  };
}

/** npm 6 nested its entries, and left the project's own dependencies to package.json. */
function entriesOfVersion1(lock: Record<string, unknown>, folder: DiskPath): Entries {
  const entries: Entries = new Map([["", jsonAt(join(folder, "package.json"))]]);
  const parents: [string, Record<string, unknown>][] = [["", lock]];
  for (const [base, parent] of parents) {
    for (const [name, value] of Object.entries(fieldsOf(parent.dependencies))) {
      const entry = fieldsOf(value);
      const key = posix.join(base, "node_modules", name);
      const version = entry.optional ? undefined : textOf(entry.version)?.match(/^\d.*/)?.[0];
      entries.set(key, { version, dependencies: entry.optional ? {} : entry.requires });
      parents.push([key, entry]);
    }
  }
  return entries;
}
