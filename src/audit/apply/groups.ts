import { posix } from "node:path";
import { entryFor } from "../../inputs/entry-for.ts";
import { FILE_KINDS, KIND_PATTERNS, kindOfFile } from "../../inputs/file-kinds.ts";
import { Glob } from "../../inputs/glob.ts";
import type { Task } from "../../registry/types.ts";
import { lazy } from "../../support/memo.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { FileGroup } from "../types.ts";

const MANIFESTS = new Set(["package.json", "Cargo.toml", "go.mod", "pyproject.toml", "setup.py"]);
const TEST_PATTERNS = [
  ...["test", "tests", "**/__tests__", "**/*_test.go"],
  ...["test", "spec"].flatMap((word) =>
    ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"].map((type) => `**/*.${word}.${type}`),
  ),
];

const anyTests = lazy(() => Glob.of(TEST_PATTERNS.map((pattern) => `**/${pattern}`)));

/** Files that are left out of a task together, or not at all. */
export interface Group extends FileGroup {
  patterns: string[];
  has(path: string): boolean;
}

export function isTestFile(path: string): boolean {
  return anyTests().matches(path);
}

export function isBuild({ name }: Task): boolean {
  return (
    /(^|[:_-])(build|compile|bundle)$/.test(name) ||
    /^(build|compile|bundle)[:_-](?!test)/.test(name)
  );
}

/** What a task with these input files might do without. */
export function groupsFor(task: Task, paths: string[]): Group[] {
  const kinds = FILE_KINDS.map(
    (kind): Group => ({
      kind,
      package: null,
      patterns: KIND_PATTERNS[kind],
      has: (path) => kindOfFile(path) === kind,
    }),
  );
  const manifests = paths.filter(
    (path) => MANIFESTS.has(posix.basename(path)) && !isTestFile(path),
  );
  const packages = withoutRepeats([...manifests.map((path) => posix.dirname(path)), task.cwd]);
  // A project's own tests count even if this run skipped them: the check may be meant to run them.
  const foreign = packages.filter((folder) => isBuild(task) || isApart(folder, task.cwd));
  return [...kinds, ...foreign.map(testsOf)];
}

function testsOf(folder: string): Group {
  const prefix = folder === "." ? "" : `${entryFor(folder)}/`;
  const patterns = TEST_PATTERNS.map((pattern) => prefix + pattern);
  const glob = Glob.of(patterns);
  return { kind: "tests", package: folder, patterns, has: (path) => glob.matches(path) };
}

function isApart(one: string, other: string): boolean {
  const holds = (outer: string, inner: string): boolean =>
    outer === "." || `${inner}/`.startsWith(`${outer}/`);
  return !holds(one, other) && !holds(other, one);
}
