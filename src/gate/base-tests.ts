import { patchSince } from "../git/changes.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import type { Project } from "../project/project.ts";
import { taskNamed } from "../registry/select.ts";
import type { Registry, Task } from "../registry/types.ts";
import type { Assessment } from "../status/assessment.ts";
import { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { count, withoutRepeats } from "../support/text.ts";
import type { Finding } from "../verdict/findings.ts";
import { type Base, diffOfWork } from "./base.ts";
import {
  ALL_ON_THE_BRANCH,
  type Blame,
  blameBetween,
  canAffectTests,
  changedLines,
} from "./baseline/blame.ts";
import { type Baseline, findBaselines } from "./baseline/find.ts";
import { executedIn } from "./baseline/runs.ts";
import { counterparts } from "./weakening/counterparts.ts";

/** How many tests a task executed. */
export interface TestCount {
  task: string;
  /** For a task that lists `platforms`, which has a count for each. */
  platform?: string;
  /** Null where nothing was compared: there is no baseline, or the base has changed its tests since. */
  base: number | null;
  /** Null where the run gave no count. */
  now: number | null;
  /** For a task that the branch has renamed. */
  nameOnBase?: string;
  /** The base's version of the task does not count its tests, so no run of it is a baseline. */
  uncountedOnBase?: true;
}

/** A task's baseline, as JSON gives it. */
export interface BaselineSummary {
  task: string;
  runId: string;
  /** Whose content it ran on: the merge base, or an ancestor of that. */
  commit: string;
  commitsBehind: number;
  /** Whether the base has since changed nothing that could bear on the tests. */
  exact: boolean;
}

/** A passed task that counts tests, now or on the base. */
export interface TestComparison {
  task: Task;
  nameOnBase: string;
  countsOnBase: boolean;
  run: RunRecord;
  baseline: (Baseline & Blame) | undefined;
}

export interface BaselineOptions extends ScanObserver {
  /** Where to look for a baseline. By default, all of the project's history. */
  baselineSources?: readonly Layout[] | undefined;
}

/** `base.registry` is the merge base's. A new task has nothing to compare, and is left out. */
export async function testComparisons(
  project: Project,
  assessments: readonly Assessment[],
  base: Base & { registry: Registry; changedPaths: string[] },
  options: BaselineOptions,
): Promise<TestComparison[]> {
  const became = counterparts(base.registry, project.registry);
  const namesOnBase = new Map([...became].map(([name, task]) => [task, name]));
  const passed = assessments.flatMap(({ task, passes }) => {
    const nameOnBase = namesOnBase.get(task);
    return nameOnBase
      ? passes.map((run) => ({ task, nameOnBase, run, platform: run.platform }))
      : [];
  });
  const sources = options.baselineSources ?? usualSources(project, base.registry);
  const baselines = await findBaselines(project, passed, { ...options, ...base, sources });

  const comparisons: TestComparison[] = [];
  for (const pass of passed) {
    const { task, nameOnBase, run } = pass;
    const found = baselines.get(pass);
    const baseline = found && { ...found, ...(await blameFor(found, project, base)) };
    const countsOnBase = countsTests(taskNamed(base.registry, nameOnBase));
    if (baseline || run.tests) comparisons.push({ task, nameOnBase, countsOnBase, run, baseline });
  }
  return comparisons;
}

function countsTests({ expect }: Task): boolean {
  return expect?.minTests !== undefined || expect?.maxSkipped !== undefined;
}

function usualSources({ root, registry, layout }: Project, onBase: Registry): Layout[] {
  const hasMoved = onBase.evidence !== registry.evidence;
  return [...layout.histories, ...(hasMoved ? [new Layout(root, onBase)] : [])];
}

async function blameFor(
  { commit, changedByBase }: Baseline,
  project: Project,
  base: Base & { changedPaths: string[] },
): Promise<Blame> {
  if (!changedByBase.some(canAffectTests)) return ALL_ON_THE_BRANCH;
  const [ofBase, ofBranch] = await Promise.all([
    patchSince(base.repository, commit, { kind: "commit", commit: base.mergeBase }, []),
    diffOfWork(project, base),
  ]);
  return blameBetween(
    { paths: changedByBase, lines: changedLines(ofBase) },
    { paths: base.changedPaths, lines: changedLines(ofBranch) },
  );
}

export function testCountOf(comparison: TestComparison): TestCount {
  const { task, nameOnBase, countsOnBase, run, baseline } = comparison;
  const base = baseline?.isCountComparable ? executedIn(baseline.run) : null;
  return {
    task: task.name,
    ...(task.platforms.length > 0 && { platform: run.platform }),
    base,
    now: executedIn(run),
    ...(nameOnBase !== task.name && { nameOnBase }),
    ...(!countsOnBase && { uncountedOnBase: true }),
  };
}

export function summaryOf({ task, baseline }: TestComparison): BaselineSummary[] {
  if (!baseline) return [];
  const { run, commit, commitsBehind, changedByBase } = baseline;
  return [
    {
      task: task.name,
      runId: run.runId,
      commit,
      commitsBehind,
      exact: !changedByBase.some(canAffectTests),
    },
  ];
}

export function fewerTests(comparison: TestComparison): Finding[] {
  const { task, platform, base, now } = testCountOf(comparison);
  if (base === null || (now ?? 0) >= base) return [];
  const executed = now === null ? "counted no tests" : `executed ${count(now, "test")}`;
  const { commitsBehind, commit = "" } = comparison.baseline ?? {};
  const message = `${platform ? `on ${platform} ` : ""}it ${executed}, and ${base} on the base${commitsBehind ? ` at ${commit.slice(0, 7)}` : ""}`;
  return [{ code: "fewer-tests", task, message, paths: [], effect: "blocks" }];
}

/** For `--require-baseline`. A task that has not passed shuts the gate already. */
export function missingBaselines(
  comparisons: TestComparison[],
  mergeBase: string,
  haveAllPassed: boolean,
): Finding[] {
  if (comparisons.length === 0 && haveAllPassed) {
    return [
      noBaseline(
        null,
        'no check counts its tests both here and on the base. Give one an "expect" on the base',
      ),
    ];
  }
  return comparisons
    .map(testCountOf)
    .filter(({ base }) => base === null)
    .map((uncompared) => {
      const { task, platform, uncountedOnBase } = uncompared;
      if (uncountedOnBase)
        return noBaseline(task, "it counts no tests on the base, so no run there can be compared");
      const command = baselineCommand([uncompared], mergeBase);
      const where = platform ? ` on ${platform}` : "";
      return noBaseline(
        task,
        `no run of the base can be compared. Make one${where} with: ${command}`,
      );
    });
}

/** It runs with the base's registry, which knows a renamed task by its old name. */
export function baselineCommand(uncompared: TestCount[], mergeBase: string): string {
  const names = withoutRepeats(uncompared.map(({ task, nameOnBase = task }) => nameOnBase));
  return `checkpoint run ${names.join(" ")} --rev ${mergeBase.slice(0, 12)}`;
}

export function noBaseline(task: string | null, message: string): Finding {
  return { code: "no-baseline", task, message, paths: [], effect: "blocks" };
}
