import { join } from "node:path";
import * as z from "zod";
import { readJsonIfIntact } from "../../../support/files.ts";
import { remembered } from "../../../support/memo.ts";
import { type DiskPath, pathInside, realLocation } from "../../../support/paths.ts";
import { destinationOf } from "../relocation.ts";
import { type InstallEntry, type InstallLayout, isPackage } from "./mirror.ts";

/** Where pnpm, bun, Deno and Yarn's pnpm mode keep the packages that `node_modules` links to. */
const STORE = String.raw`\.(?:pnpm|bun|deno|store)`;
const CONTAINER = new RegExp(
  String.raw`^(?:${STORE}|${STORE}/node_modules|(?:${STORE}/node_modules/)?(?:@[^/]+|\.bin))$`,
);
const IN_STORE = new RegExp(`^${STORE}/(@?[^@/]+)`);
/** Any other name with a dot is a tool's cache: `.cache`, `.vite`, `.tmp`. */
const INSTALLED = new RegExp(
  String.raw`^(?:[^.]|(?:${STORE}|\.bin|\.prisma)$|\.(?:package-lock|modules|yarn-|pnpm-))`,
);
/** `prisma generate` writes beside these, wherever they really are. */
const WRITES_INTO_PACKAGES = ["prisma", "@prisma/client", ".prisma"];

const names = z.record(z.string(), z.unknown()).optional();
const manifestSchema = z.object({
  dependencies: names,
  peerDependencies: names,
  optionalDependencies: names,
});

export const NODE_MODULES: InstallLayout = {
  isLeftOut: (path) => !path.includes("/") && !INSTALLED.test(path),
  isContainer: (path) => CONTAINER.test(path),
  // pnpm's launchers set NODE_PATH, and its state file lists the workspace's folders.
  mayNameProject: (path) => /(^|\/)\.bin\/[^/]+$|^\.[^/]+$/.test(path),
};

/** The names under which the project's own packages are linked into `node_modules`. */
export function workspaceNames(entries: readonly InstallEntry[], root: DiskPath): Set<string> {
  const links = entries.filter(({ kind, path }) => kind === "link" && !/(^|\/)\.bin\//.test(path));
  const leadsToSources = ({ location }: InstallEntry): boolean => {
    const destination = destinationOf(location);
    if (/[\\/]node_modules[\\/]/.test(destination.slice(root.length))) return false;
    return pathInside(root, realLocation(destination)) !== undefined;
  };
  return new Set(
    links.filter(leadsToSources).map(({ path }) => path.replace(/^.*node_modules\//s, "")),
  );
}

/**
 * The packages that cannot be links. A linked package finds its dependencies from where it really
 * is, so a plugin whose peer is one of the project's own packages would get the original.
 */
export function packagesToCopy(
  entries: readonly InstallEntry[],
  workspaces: ReadonlySet<string>,
): Set<InstallEntry> {
  const packages = entries.filter(isPackage);
  const copied = new Set(packages.filter((entry) => WRITES_INTO_PACKAGES.includes(nameOf(entry))));
  if (workspaces.size === 0 && copied.size === 0) return copied;

  const dependents = new Map<string, InstallEntry[]>();
  for (const entry of packages) {
    for (const name of dependenciesOf(entry)) remembered(dependents, name, () => []).push(entry);
  }
  const reached = new Set([...workspaces, ...[...copied].map(nameOf)]);
  for (const name of reached) {
    for (const dependent of dependents.get(name) ?? []) {
      copied.add(dependent);
      reached.add(nameOf(dependent));
    }
  }
  return copied;
}

/** A store spells `@scope/name` as `@scope+name@1.2.3`. */
function nameOf({ path }: InstallEntry): string {
  return IN_STORE.exec(path)?.[1]?.replace("+", "/") ?? path;
}

function dependenciesOf(entry: InstallEntry): string[] {
  const inner = IN_STORE.test(entry.path) ? join("node_modules", nameOf(entry)) : "";
  const manifest = readJsonIfIntact(join(entry.location, inner, "package.json"));
  const lists = Object.values(manifestSchema.safeParse(manifest).data ?? {});
  return lists.flatMap((list) => Object.keys(list ?? {}));
}
