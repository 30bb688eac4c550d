import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { workTreeAt } from "../../git/work-tree.ts";
import { readJsonIfIntact } from "../../support/files.ts";
import { type DiskPath, foldersUpFrom } from "../../support/paths.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { scriptsIn } from "./script-calls.ts";

// A field of another shape than npm's counts as absent.
const text = z.string().optional().catch(undefined);
const table = z.record(z.string(), z.unknown()).catch({});
const patterns = z.array(z.string());

const manifestSchema = z.object({
  name: text,
  packageManager: text,
  main: text,
  module: text,
  types: text,
  bin: z.unknown().optional(),
  exports: z.unknown().optional(),
  dependencies: table,
  devDependencies: table,
  peerDependencies: table,
  optionalDependencies: table,
  workspaces: z
    .union([patterns, z.object({ packages: patterns }).transform(({ packages }) => packages)])
    .catch([]),
});

export interface Package {
  folder: Folder;
  manifest: z.infer<typeof manifestSchema>;
  scripts: Map<string, string>;
}

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "pnpm-workspace.yaml": "pnpm",
  ".yarnrc.yml": "yarn",
};

/** Nothing if the folder's package.json is no JSON object. */
export const readPackage = oncePerFolder((folder): Package | undefined => {
  try {
    const json = folder.text("package.json");
    return { folder, manifest: manifestSchema.parse(JSON.parse(json)), scripts: scriptsIn(json) };
  } catch {
    return undefined;
  }
});

/** The package whose scripts a command in this folder would run. */
export function packageAround(folder: Folder): Package | undefined {
  const home = folder.upToRoot().find((each) => each.has("package.json"));
  return home && readPackage(home);
}

export function dependenciesOf({ manifest }: Package): Record<string, unknown> {
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = manifest;
  return { ...dependencies, ...devDependencies, ...peerDependencies, ...optionalDependencies };
}

export function unreadablePackage(folder: Folder): string {
  return `${folder.fromRoot("package.json")} is not valid JSON, so its scripts were not read.`;
}

/** By `packageManager` or the lockfile, here or further up in the same repository. */
export function packageManagerOf({ folder, manifest }: Package): string {
  for (const location of foldersUpFrom(dirname(folder.location("package.json")))) {
    const above = manifestSchema.safeParse(readJsonIfIntact(join(location, "package.json"))).data;
    const declared = manifest.packageManager ?? above?.packageManager ?? "";
    const locked = Object.entries(LOCKFILES).find(([name]) => existsSync(join(location, name)));
    const manager = /^(npm|pnpm|yarn|bun)(?=@|$)/.exec(declared)?.[0] ?? locked?.[1];
    if (manager) return manager;
    if (workTreeAt(location)) break;
  }
  return "npm";
}

/** They may be installed further up, or by Yarn without a node_modules. */
export function lacksDependencies({ folder, manifest }: Package): boolean {
  const wanted = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  const holdsSome = (location: DiskPath): boolean =>
    existsSync(join(location, ".pnp.cjs")) ||
    wanted.some((name) => existsSync(join(location, "node_modules", name)));
  const places = [...foldersUpFrom(dirname(folder.location("package.json")))];
  return wanted.length > 0 && !places.some(holdsSome);
}
