import { posix } from "node:path";
import * as z from "zod";
import { Glob, splitEntries } from "../../inputs/glob.ts";
import { normalizeEntry } from "../../registry/normalize.ts";
import { readYaml } from "../discovery/documents.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { dependenciesOf, type Package, readPackage, unreadablePackage } from "./package-json.ts";

export interface Workspace {
  root: Package;
  patterns: string[];
  members: Package[];
  /** What its `!` patterns leave out. */
  leftOut: Glob;
  warnings: string[];
}

const pnpmSchema = z.object({ packages: z.array(z.string()).optional() }).nullable();

/** The workspace whose root is this folder. It may have no members. */
export const workspaceAt = oncePerFolder((top): Workspace | undefined => {
  const root = readPackage(top);
  if (!root) return undefined;
  const pnpm = readYaml(top.text("pnpm-workspace.yaml"), pnpmSchema);
  const warnings =
    pnpm === undefined
      ? ["pnpm-workspace.yaml is not valid YAML, so its packages were not read."]
      : [];
  const listed = pnpm?.packages ?? root.manifest.workspaces;
  const { wanted, unwanted } = splitEntries(
    listed.filter((pattern) => !/^\.?\/?$/.test(pattern)).map(normalizeEntry),
  );
  // With the file's name added, `packages/*` no longer matches folders further down.
  const manifests = Glob.of(wanted.map((pattern) => `${pattern}/package.json`));
  const leftOut = Glob.of(unwanted);

  const members = top
    .matching(/\/package\.json$/)
    .filter((file) => manifests.matches(file) && !leftOut.matches(file))
    .flatMap((file) => {
      const folder = top.tree.folder(top.fromRoot(posix.dirname(file)));
      const member = readPackage(folder);
      if (!member) warnings.push(unreadablePackage(folder));
      return member ?? [];
    });
  return { root, patterns: wanted, members, leftOut, warnings };
});

/** The workspace that the folder is the root or a package of. */
export function workspaceAround(folder: Folder): Workspace | undefined {
  return folder
    .upToRoot()
    .map(workspaceAt)
    .find((workspace) =>
      workspace?.members.some(
        (member) => workspace.root.folder === folder || member.folder === folder,
      ),
    );
}

/** A filter that we cannot work out selects them all, so that no script is overlooked. */
export function selectedBy(filters: string[], { root, members }: Workspace): Package[] {
  const { wanted, unwanted } = splitEntries(filters);
  const isAmong = (patterns: string[], { manifest, folder }: Package): boolean => {
    const glob = Glob.of(patterns.map(normalizeEntry));
    const name = manifest.name ?? "";
    return [name, posix.basename(name), posix.relative(root.folder.path, folder.path)].some(
      (each) => glob.matches(each),
    );
  };
  const chosen = members.filter((member) => isAmong(wanted, member));
  const isUnclear = chosen.length === 0 || wanted.some((filter) => /\.\.\.|[[{]/.test(filter));
  return (isUnclear ? members : chosen).filter((member) => !isAmong(unwanted, member));
}

/** The workspace packages that a package depends on directly. */
export function membersUsedBy(pkg: Package, members: Package[]): Package[] {
  const { folder } = pkg;
  const targets = Object.entries(dependenciesOf(pkg)).flatMap(([name, range]) => {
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
