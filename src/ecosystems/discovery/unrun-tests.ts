import { posix } from "node:path";
import type { ProjectFiles } from "./project-files.ts";
import { isNoSubproject } from "./subprojects.ts";
import type { Candidate, Skipped } from "./types.ts";

const TEST_FILE =
  /(^|\/)((tests?|specs?)([_.-][^/]*)?|[^/]*([_.-](tests?|spec)|Tests?))\.(py|[cm]?[jt]sx?|go|c|cc|cpp|rb|java|kt|cs|php|swift|dart|lua|exs)$/;
const TEST_FOLDER = /^(_*tests?_*|spec)$/;
const MOST_LISTED = 20;

/** Folders with test files, in which nothing that was seen runs tests. */
export function unrunTests(tree: ProjectFiles, all: Candidate[]): Skipped[] {
  const covered = new Set(
    all
      .filter(({ role }) => role === "test" || role === "other")
      .flatMap(({ calls }) => calls.map(({ folder }) => folder.path)),
  );
  const homes = new Map<string, string>();
  for (const file of tree.files.filter((each) => TEST_FILE.test(each))) {
    const names = file.split("/").slice(0, -1);
    const above = [".", ...names.map((_, at) => names.slice(0, at + 1).join("/"))];
    const isForeign = names.some((name) => isNoSubproject(name) && !TEST_FOLDER.test(name));
    if (isForeign || above.some((path) => covered.has(path) || homes.has(path))) continue;
    homes.set(posix.dirname(file), file);
  }
  return [...homes.values()].slice(0, MOST_LISTED).map((source) => ({
    name: source,
    source,
    reason: "nothing says how to run the tests there",
  }));
}
