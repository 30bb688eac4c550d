import type { Change } from "../git/changes.ts";
import { listEntries } from "../git/content.ts";
import { scriptsOf } from "../inputs/automatic.ts";
import { withGitTree } from "../inputs/git-tree.ts";
import { resolvePath } from "../inputs/resolve.ts";
import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { demandedTasks, type Selection } from "../registry/select.ts";
import type { Task } from "../registry/types.ts";
import type { Assessor } from "../status/assessor.ts";
import type { Layout } from "../store/layout.ts";
import { append } from "../support/lists.ts";
import type { Finding } from "../verdict/findings.ts";
import { type Base, changesOfWork } from "./base.ts";
import {
  type BaselineOptions,
  type BaselineSummary,
  fewerTests,
  missingBaselines,
  summaryOf,
  type TestComparison,
  type TestCount,
  testComparisons,
  testCountOf,
} from "./base-tests.ts";
import {
  type ChangedFile,
  coverageMatcher,
  exemptionMatcher,
  leftOutMatcher,
  outOfScope,
  scriptChanged,
  uncovered,
} from "./changed-files.ts";
import type { TestChanges } from "./test-names/changes.ts";
import { counterparts } from "./weakening/counterparts.ts";
import { snapshotInGit, snapshotOnDisk, weakenedBetween } from "./weakening/since-snapshot.ts";
import { registryOf, type Snapshot } from "./weakening/snapshot.ts";

export interface BaseComparison {
  ref: string;
  mergeBase: string;
  /** Within the root, without checkpoint's records and the test reports. */
  changedFiles: ChangedFile[];
  testCounts: TestCount[];
  baselines: BaselineSummary[];
  testChanges: TestChanges[];
}

export interface CompareOptions extends Selection, BaselineOptions {
  /** Globs that every changed file must match. */
  scope?: readonly string[] | undefined;
  /** Tests that cannot be compared with the base's shut the gate. */
  requireBaseline?: boolean | undefined;
  /** Where else to look for tests that failed on the branch. No pass is taken from there. */
  otherHistories?: readonly Layout[] | undefined;
}

/** Compares what the assessor sees with the merge base. The caller applies `--strict` and `--allow`. */
export async function compareWithBase(
  assessor: Assessor,
  base: Base,
  options: CompareOptions,
): Promise<{ comparison: BaseComparison; findings: Finding[] }> {
  const { project, scan } = assessor;
  const { root, registry } = project;
  const { repository, content, ref, mergeBase } = base;
  const demanded = demandedTasks(registry, options);
  const involved = withPrerequisites(registry, demanded);

  const [changes, entries, after] = await Promise.all([
    changesOfWork(project, base),
    listEntries(repository, { kind: "commit", commit: mergeBase }),
    content.kind === "working-tree"
      ? snapshotOnDisk(root, scan.tree)
      : snapshotInGit(root, scan.tree, "what is judged"),
  ]);
  const inRoot = changes.filter(({ path }) => !path.startsWith("../"));
  const changedFiles = await withCoverage(assessor, demanded, inRoot);
  const assessments = await Promise.all(involved.map((task) => assessor.assess(task)));

  const before = await withGitTree(repository, root, entries, (tree) =>
    snapshotInGit(root, tree, ref),
  );
  const old = registryOf(before);
  const changedPaths = inRoot.map(({ path }) => path);
  const tests = old
    ? await testComparisons(project, assessments, { ...base, registry: old, changedPaths }, options)
    : [];
  const haveAllPassed = assessments.every(({ status }) => status === "passed");

  const byName = await compareByName(project, base, tests, options);

  const findings = [
    ...(await weakenedBetween(before, after, assessor, options)),
    ...tests.flatMap(fewerTests),
    ...byName.findings,
    ...(options.requireBaseline ? missingBaselines(tests, mergeBase, haveAllPassed) : []),
    ...outOfScope(changes, options.scope ?? []),
    ...uncovered(changedFiles),
    ...(await editedScripts(assessor, involved, { before, after }, changes)),
  ];
  const testCounts = tests.map(testCountOf);
  const baselines = tests.flatMap(summaryOf);
  return {
    comparison: {
      ref,
      mergeBase,
      changedFiles,
      testCounts,
      baselines,
      testChanges: byName.changes,
    },
    findings,
  };
}

async function compareByName(
  project: Project,
  base: Base,
  tests: TestComparison[],
  { otherHistories }: CompareOptions,
): Promise<{ changes: TestChanges[]; findings: Finding[] }> {
  const results: { changes: TestChanges; findings: Finding[] }[] = [];
  // One at a time, so that only one task's tests are in memory.
  for (const comparison of tests) {
    const { compareTestNames } = await import("./test-names/compare.ts");
    results.push(await compareTestNames(project, base, comparison, otherHistories));
  }
  return {
    changes: results.map(({ changes }) => changes),
    findings: results.flatMap(({ findings }) => findings),
  };
}

async function withCoverage(
  { project: { registry }, scan }: Assessor,
  demanded: Task[],
  changes: Change[],
): Promise<ChangedFile[]> {
  const covers = new Map<Task, (change: Change) => boolean>();
  for (const task of changes.length > 0 ? withPrerequisites(registry, demanded) : []) {
    covers.set(task, coverageMatcher(registry, task, (await scan.current(task)).inputs));
  }
  const chains = demanded.map((task) => ({ task, chain: withPrerequisites(registry, [task]) }));
  const isExempt = exemptionMatcher(registry);
  const isLeftOut = leftOutMatcher(demanded);
  return changes.map((change) => ({
    ...change,
    coveredBy: chains
      .filter(({ chain }) => chain.some((task) => covers.get(task)?.(change)))
      .map(({ task }) => task.name),
    needsCheck: !isExempt(change.path) && !isLeftOut(change.path),
  }));
}

/** Only for tasks that the base has too: a new task has no earlier script to differ from. */
async function editedScripts(
  { project: { root, registry }, scan }: Assessor,
  tasks: Task[],
  { before, after }: Record<"before" | "after", Snapshot>,
  changes: Change[],
): Promise<Finding[]> {
  const old = registryOf(before);
  const established = new Set(old ? counterparts(old, registry).values() : []);
  const findings: Finding[] = [];
  for (const task of tasks.filter((candidate) => established.has(candidate))) {
    const files = await scriptsOf(scan.tree, root, task);
    for (const path of [...files]) {
      const target = await resolvePath(scan.tree, root, path);
      if (target.kind === "found") files.push(target.node.path);
    }
    const packageScripts = after.scripts.filter((script) => script.task === task.name);
    append(findings, scriptChanged(task, { files, packageScripts }, changes));
  }
  return findings;
}
