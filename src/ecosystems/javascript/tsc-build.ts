import { posix } from "node:path";
import { reachable } from "../../support/lists.ts";
import { spellsOutside } from "../../support/paths.ts";
import { withoutRepeats } from "../../support/text.ts";
import { named } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Candidate, Facts, Program } from "../discovery/types.ts";
import { BUILD_INFO, configFileOf, readConfig } from "./typescript.ts";

// `tsc --build` skips a project whose own files are older than its build info. So it misses an
// upgraded package, a file imported from outside `include`, and one replaced by an older one.
// Any edit may be of the second kind, which is why none counts as incremental.

const BUILD_FLAG = /^(-b|--build)$/;
/** Base configs have other names too, such as `packages/tsconfig/base.json`. */
const CONFIG_FILE = /(tsconfig|typescript).*\.json$/;
const CONFIG_DIR = /^\$\{configDir\}/;

export const TSC_BUILD: Program = {
  command: /\b((vue-)?tsc|tsgo)\b(?!.* (-f|--force|--clean)(?!\S)).* (-b|--build)(?!\S)/,
  facts: rebuildFacts,
};

/** Keeps the tasks that remove build info from disturbing the builds that they or others need. */
export function linkTscBuilds(candidates: Candidate[]): void {
  const removing = candidates.filter(({ calls }) =>
    calls.some(({ programs }) => programs.some(({ command }) => command === TSC_BUILD.command)),
  );
  if (removing.length === 0) return;
  for (const candidate of candidates) candidate.caches = [BUILD_INFO];
  for (const candidate of removing) leaveToPrerequisites(candidate);
}

function rebuildFacts(call: Call): Facts {
  const { folder } = call;
  const renamed = renamedBuildInfo(folder);
  const usual = buildFolders(call).map((path) => posix.join(path, BUILD_INFO));
  return { generated: named(...renamed), rebuild: { remove: [...usual, ...renamed] } };
}

/** The command's folder, and those outside it that it also builds or writes to. */
function buildFolders({ folder, words }: Call): string[] {
  const args = words.slice(words.findIndex((word) => BUILD_FLAG.test(word)) + 1);
  const projects = [".", ...args.filter((word) => !word.startsWith("-"))];
  const isInRoot = (path: string): boolean => !spellsOutside(folder.fromRoot(path));
  const referencedBy = (config: string): string[] =>
    (readConfig(folder, config)?.references ?? [])
      .map(({ path }) => configFileOf(posix.join(posix.dirname(config), path)))
      .filter(isInRoot);
  const configs = reachable(projects.map(configFileOf).filter(isInRoot), referencedBy);
  const folders = configs.flatMap((config) => {
    const home = posix.dirname(config);
    const { outDir = ".", tsBuildInfoFile } = readConfig(folder, config)?.compilerOptions ?? {};
    const target = posix.normalize(tsBuildInfoFile ? posix.dirname(tsBuildInfoFile) : outDir);
    return spellsOutside(target) ? [home, posix.join(home, target)] : [home];
  });
  return withoutRepeats([".", ...folders.filter(spellsOutside)]);
}

/** Where `tsBuildInfoFile` gives it a name that the usual pattern misses. */
function renamedBuildInfo(folder: Folder): string[] {
  const root = folder.tree.folder(".");
  return root.matching(CONFIG_FILE).flatMap((config) => {
    const name = readConfig(root, config)?.compilerOptions?.tsBuildInfoFile;
    if (!name || name.endsWith(".tsbuildinfo")) return [];
    if (CONFIG_DIR.test(name)) return posix.normalize(name.replace(CONFIG_DIR, "**"));
    const path = posix.relative(folder.path, posix.join(posix.dirname(config), name));
    return spellsOutside(path) ? [] : path;
  });
}

/** Otherwise each workspace package would compile all that it depends on once more. */
function leaveToPrerequisites({ definition: { rebuild }, folder, needs }: Candidate): void {
  const removedBefore = reachable(needs, (each) => each.needs)
    .filter((prerequisite) => prerequisite.folder !== folder)
    .flatMap(({ definition }) => definition.rebuild?.remove ?? []);
  const own = folder.fromRoot(BUILD_INFO);
  if (!rebuild) return;
  rebuild.remove = rebuild.remove?.filter((path) => path === own || !removedBefore.includes(path));
}
