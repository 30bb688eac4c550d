import { posix } from "node:path";
import { Glob } from "../../inputs/glob.ts";
import { append, reachable } from "../../support/lists.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { Candidate } from "../discovery/types.ts";
import type { Package } from "./package-json.ts";
import { membersUsedBy, type Workspace } from "./workspaces.ts";

/** At the root, these configure no package. */
const NOT_CONFIGURATION = ["**/*.md", ".github"];

/** Makes each package's checks rest on its folder, its dependencies' and the root's configuration. */
export function linkMembers(workspace: Workspace, candidates: Candidate[]): void {
  const { root, members, patterns } = workspace;
  const tasksOf = ({ folder }: Package): Candidate[] =>
    candidates.filter((each) => each.folder === folder);
  const builds = new Map(members.map((member) => [member, mainBuildAmong(tasksOf(member))]));
  const direct = new Map([root, ...members].map((pkg) => [pkg, membersUsedBy(pkg, members)]));
  const shared = [...(direct.get(root) ?? [])];
  const between = filesBetweenPackages(workspace).map((path) => root.folder.fromRoot(path));
  const unwanted = [...patterns, ...NOT_CONFIGURATION].map(
    (pattern) => `!${root.folder.fromRoot(pattern)}`,
  );

  for (const member of members) {
    const sources = reachable([member, ...shared], (pkg) => direct.get(pkg) ?? []);
    // Where a dependency has no build, the builds of its own dependencies are needed.
    const nearest = reachable(direct.get(member) ?? [], (pkg) =>
      builds.get(pkg) ? [] : (direct.get(pkg) ?? []),
    );
    const needed = nearest.flatMap((pkg) => builds.get(pkg) ?? []);
    for (const candidate of tasksOf(member)) {
      candidate.definition.files = [...sources.map(({ folder }) => folder.path), ...between];
      candidate.definition.optionalFiles = ["**", ...unwanted];
      candidate.name = candidate.name.replace(member.folder.path, () => labelOf(member, members));
      if (!mayReadBuilds(candidate)) continue;
      append(
        candidate.needs,
        needed.filter((build) => !leadsTo(build, candidate)),
      );
    }
  }
}

/** The script `build`, or else the first that builds. */
export function mainBuildAmong(candidates: Candidate[]): Candidate | undefined {
  const builds = candidates.filter(({ role }) => role === "build");
  return builds.find(({ calls }) => calls[0].recipe?.name === "build") ?? builds[0];
}

/** Formatters, and linters that follow no import, read the sources alone. */
export function mayReadBuilds({ role, calls }: Candidate): boolean {
  const isSourceOnly = (line: string): boolean =>
    /^(prettier|biome|dprint|oxfmt|oxlint|stylelint|markdownlint\S*|cspell)\b/.test(line);
  const steps = calls.filter(({ recipe }) => !recipe);
  return (
    role !== "format" && (steps.length === 0 || !steps.every(({ line }) => isSourceOnly(line)))
  );
}

/** What the patterns cover but no package holds, such as packages/tsconfig.base.json. */
function filesBetweenPackages({ root, patterns, members }: Workspace): string[] {
  const [covered, irrelevant] = [Glob.of(patterns), Glob.of(NOT_CONFIGURATION)];
  const homes = members.map(({ folder }) => `${posix.relative(root.folder.path, folder.path)}/`);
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
export function leadsTo(from: Candidate, to: Candidate): boolean {
  return reachable([from], ({ needs }) => needs).includes(to);
}
