import { type ClassifiedPath, matching } from "../ecosystems/discovery/generated-paths.ts";
import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import { anchorsOf, Glob, splitEntries } from "../inputs/glob.ts";
import type { Registry } from "../registry/types.ts";
import { withoutRepeats } from "../support/text.ts";

const FEWEST_PACKAGES_FOR_A_WILDCARD = 4;

/** One list serves every task, since each would otherwise be voided by the files that the others generate. */
export function exclusionsFor(
  tree: ProjectFiles,
  classified: ClassifiedPath[],
  registry: Registry,
): string[] {
  const excludable = withoutRepeats(
    classified.filter(({ kind }) => kind === "excluded").map(({ entry }) => entry),
  );
  // Excluding a path that a registered task lists would take an input away from it.
  const named = [...registry.tasks.values()]
    .flatMap(({ files, optionalFiles }) => splitEntries([...files, ...optionalFiles]).wanted)
    .flatMap((entry) => anchorsOf(entry).map(({ base }) => base));
  const wanted = [...acrossPackages(tree, excludable), ...excludable].filter(
    (entry) => matching(named, entry).length === 0,
  );

  // The widest first, so that `**/dist` makes `app/dist` unnecessary.
  const excluded: string[] = [];
  let covered = Glob.of(registry.exclude);
  for (const entry of wanted.toSorted((a, b) => breadthOf(b) - breadthOf(a))) {
    if (covered.matches(entry)) continue;
    excluded.push(entry);
    covered = covered.or(Glob.of([entry]));
  }
  return excluded;
}

/** One wildcard in place of many packages' `dist` or `coverage`, if it hides no other file. */
function acrossPackages({ files, tracked }: ProjectFiles, entries: string[]): string[] {
  const widened = entries.map((entry) =>
    entry.replace(/\/[^/]+(?=\/(dist|coverage|node_modules)$)/, "/*"),
  );
  const narrow = Glob.of(entries);
  return withoutRepeats(widened)
    .filter(
      (wide) => widened.filter((other) => other === wide).length >= FEWEST_PACKAGES_FOR_A_WILDCARD,
    )
    .filter((wide) => matching([...files, ...tracked], wide).every((file) => narrow.matches(file)));
}

function breadthOf(entry: string): number {
  return entry.startsWith("**/") ? 0 : -entry.split("/").length;
}
