import { posix } from "node:path";
import * as z from "zod";
import { Glob, splitEntries } from "../../inputs/glob.ts";
import { normalizeEntry } from "../../registry/normalize.ts";
import { withoutRepeats } from "../../support/text.ts";
import { Folder } from "../discovery/project-files.ts";
import { type Candidate, type Discovery, merged } from "../discovery/types.ts";
import { type Package, readPackage, unreadablePackage } from "./package-json.ts";
import { discoverScripts } from "./scripts.ts";

/** At the root, these configure no package. */
const NOT_CONFIGURATION = ["**/*.md", ".github"];

export interface Workspace {
  root: Package;
  patterns: string[];
  members: Package[];
  warnings: string[];
}

export async function readWorkspace(root: Package): Promise<Workspace> {
  const { tree } = root.folder;
  const warnings: string[] = [];
  const listed = (await pnpmPatterns(root.folder, warnings)) ?? root.manifest.workspaces;
  const { wanted, unwanted } = splitEntries(
    listed.filter((pattern) => !/^\.?\/?$/.test(pattern)).map(normalizeEntry),
  );
  // With the file's name added, `packages/*` no longer matches folders further down.
  const manifests = Glob.of(wanted.map((pattern) => `${pattern}/package.json`));
  const leftOut = Glob.of(unwanted);

  const members = root.folder
    .matching(/\/package\.json$/)
    .filter((file) => manifests.matches(file) && !leftOut.matches(file))
    .flatMap((file) => {
      const folder = new Folder(tree, posix.dirname(file));
      const member = readPackage(folder);
      if (!member) warnings.push(unreadablePackage(folder));
      return member ?? [];
    });
  return { root, patterns: wanted, members, warnings };
}

/** Each package's checks, resting on its folder, its dependencies' and the root's configuration. */
export function discoverMembers(workspace: Workspace, manager: string): Discovery {
  const { root, members, patterns } = workspace;
  const found = new Map(members.map((member) => [member, discoverScripts(member, manager)]));
  const builds = new Map(
    [...found].map(([member, { candidates }]) => [
      member,
      candidates.find(({ name }) => name === "build"),
    ]),
  );
  const direct = new Map([root, ...members].map((pkg) => [pkg, dependenciesOf(pkg, members)]));
  const shared = [...(direct.get(root) ?? [])];
  const between = filesBetweenPackages(workspace);
  const rest = ["**", ...[...patterns, ...NOT_CONFIGURATION].map((pattern) => `!${pattern}`)];

  for (const [member, { candidates, skipped }] of found) {
    const sources = reachable([member, ...shared], (pkg) => direct.get(pkg) ?? []);
    // Where a dependency has no build, the builds of its own dependencies are needed.
    const nearest = reachable(direct.get(member) ?? [], (pkg) =>
      builds.get(pkg) ? [] : (direct.get(pkg) ?? []),
    );
    const needed = nearest.flatMap((pkg) => builds.get(pkg) ?? []);
    for (const candidate of candidates) {
      candidate.definition.files = [...sources.map(({ folder }) => folder.path), ...between];
      candidate.definition.optionalFiles = rest;
      candidate.needs.push(...needed.filter((build) => !leadsTo(build, candidate)));
    }
    const label = labelOf(member, members);
    for (const item of [...candidates, ...skipped]) item.name = `${label}:${item.name}`;
  }
  return merged([...found.values()]);
}

async function pnpmPatterns(folder: Folder, warnings: string[]): Promise<string[] | undefined> {
  if (!folder.has("pnpm-workspace.yaml")) return undefined;
  const { parse } = await import("yaml");
  try {
    const settings: unknown = parse(folder.text("pnpm-workspace.yaml"), { logLevel: "error" });
    return z.object({ packages: z.array(z.string()) }).safeParse(settings).data?.packages;
  } catch {
    warnings.push("pnpm-workspace.yaml is not valid YAML, so its packages were not read.");
    return undefined;
  }
}

function dependenciesOf({ manifest, folder }: Package, members: Package[]): Package[] {
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = manifest;
  const tables = [dependencies, devDependencies, peerDependencies, optionalDependencies];
  const targets = tables.flatMap(Object.entries).flatMap(([name, range]) => {
    const path = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(String(range))?.[1];
    const alias = /^(?:workspace|npm):(@?[^@]+)@/.exec(String(range))?.[1];
    return path ? `./${folder.fromRoot(path).replace(/\/$/, "")}` : (alias ?? name);
  });
  return members.filter(
    (member) =>
      member.folder !== folder &&
      targets.some((target) => [member.manifest.name, `./${member.folder.path}`].includes(target)),
  );
}

/** What the patterns cover but no package holds, such as packages/tsconfig.base.json. */
function filesBetweenPackages({ root, patterns, members }: Workspace): string[] {
  const [covered, irrelevant] = [Glob.of(patterns), Glob.of(NOT_CONFIGURATION)];
  const homes = members.map(({ folder }) => `${folder.path}/`);
  const between = root.folder.files
    .filter((file) => !homes.some((home) => file.startsWith(home)))
    .filter((file) => covered.matches(file) && !irrelevant.matches(file))
    .filter(
      (file) => !/(^|\/)(\.DS_Store|\.gitkeep)$|^(checks|evidence)\/|^state\.json/.test(file),
    );
  return withoutRepeats(
    between.map((file) => {
      const ancestors = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
      return ancestors.find((path) => !homes.some((home) => home.startsWith(`${path}/`))) ?? file;
    }),
  );
}

/** The name without its scope, unless two packages would then share it. */
function labelOf(member: Package, members: Package[]): string {
  const short = ({ manifest, folder }: Package): string =>
    posix.basename(manifest.name || folder.path);
  const isShared = members.some((other) => other !== member && short(other) === short(member));
  return isShared ? member.folder.path : short(member);
}

/** Packages may depend on each other in a circle, but `needs` may not. */
function leadsTo(from: Candidate, to: Candidate): boolean {
  return reachable([from], ({ needs }) => needs).includes(to);
}

function reachable<T>(starts: T[], next: (item: T) => T[]): T[] {
  const seen = new Set(starts);
  for (const item of seen) for (const other of next(item)) seen.add(other);
  return [...seen];
}
