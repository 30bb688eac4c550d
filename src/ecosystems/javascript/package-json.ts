import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { workTreeAt } from "../../git/work-tree.ts";
import { readJsonIfIntact } from "../../support/files.ts";
import { type DiskPath, foldersUpFrom } from "../../support/paths.ts";
import type { Folder } from "../discovery/survey.ts";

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
  exports: z.unknown().optional(),
  scripts: table,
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
export function readPackage(folder: Folder): Package | undefined {
  try {
    const manifest = manifestSchema.parse(JSON.parse(folder.text("package.json")));
    const scripts = Object.entries(manifest.scripts).filter(
      (entry): entry is [string, string] => typeof entry[1] === "string",
    );
    return { folder, manifest, scripts: new Map(scripts) };
  } catch {
    return undefined;
  }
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

/** The script and every script that it starts: its hooks, and those that it calls by name. */
export function scriptsRunBy({ scripts }: Package, name: string): Map<string, string> {
  const reached = new Set([name]);
  const bodies = new Map<string, string>();
  for (const current of reached) {
    const body = scripts.get(current);
    if (body === undefined) continue;
    bodies.set(current, body);
    reached.add(`pre${current}`).add(`post${current}`);
    for (const called of namesCalledIn(body, [...scripts.keys()])) reached.add(called);
  }
  return bodies;
}

/** Those of `names` that a command hands to a package manager or a script runner. */
export function namesCalledIn(command: string, names: string[]): string[] {
  const calls = command.match(
    /\b(npm|pnpm|yarn|bun|node --run|run-[sp]|npm-run-all2?|turbo|lerna|nx)\b[^&|;\n]*/g,
  );
  const words = (calls ?? []).flatMap((call) => call.split(/[\s"'=,]+|\bp?npm:|\byarn:/));
  const isMeant = (name: string, word: string): boolean =>
    word.includes("*") ? isCoveredBy(name, word) : name === word;
  return names.filter((name) => words.some((word) => isMeant(name, word)));
}

/** As npm-run-all reads `lint:*`: one star stops at a colon, and two do not. */
function isCoveredBy(name: string, word: string): boolean {
  const prefix = word.slice(0, word.indexOf("*"));
  const reachesIt = word.includes("**") || !name.slice(prefix.length).includes(":");
  return prefix !== "" && name.startsWith(prefix) && reachesIt;
}
