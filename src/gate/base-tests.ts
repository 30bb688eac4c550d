import { anchorsOf } from "../inputs/glob.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import { Scan } from "../inputs/scan.ts";
import type { FileTree } from "../inputs/tree.ts";
import type { Project } from "../project/project.ts";
import type { Registry, Task } from "../registry/types.ts";
import type { Assessment } from "../status/assessor.ts";
import { listRuns, readRun } from "../store/history.ts";
import { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { withoutRepeats } from "../support/text.ts";
import { executedIn, isRunOf, mostExecuted, type TestCount } from "./test-counts.ts";
import { counterparts } from "./weakening/counterparts.ts";
import { inputsUnlessOutside } from "./weakening/input-facts.ts";
import { placesOf } from "./weakening/places.ts";

/** For each passed task that counts tests, now or on the base. A new task has nothing to compare. */
export async function countTests(
  project: Project,
  assessments: readonly Assessment[],
  base: { registry: Registry; tree: FileTree },
  observer: ScanObserver,
): Promise<TestCount[]> {
  const { registry, tree } = base;
  const scan = new Scan({ ...project, registry }, { ...observer, tree });
  const became = counterparts(registry, project.registry);
  const layouts = [project.layout];
  if (registry.evidence !== project.registry.evidence)
    layouts.push(new Layout(project.root, registry));

  const counts: TestCount[] = [];
  for (const { task, status, run } of assessments) {
    const old = [...registry.tasks.values()].find(({ name }) => became.get(name) === task);
    if (!old || !run || status !== "passed") continue;
    const counted = layouts.flatMap((layout) => runsWithCounts(layout, old.name));
    const ofBase = counted.length > 0 ? await runsOf(old, counted, scan, project.root) : [];
    const count = {
      task: task.name,
      base: mostExecuted(ofBase, run.platform),
      now: executedIn(run),
    };
    if (count.base !== null || count.now !== null) counts.push(count);
  }
  return counts;
}

function runsWithCounts(layout: Layout, task: string): RunRecord[] {
  return listRuns(layout, task)
    .filter(({ outcome }) => outcome === "passed" || outcome === "failed")
    .map((name) => readRun(layout, task, name))
    .flatMap((read) => (read.kind === "intact" && read.record.tests ? [read.record] : []));
}

async function runsOf(
  task: Task,
  runs: RunRecord[],
  scan: Scan,
  root: string,
): Promise<RunRecord[]> {
  const content = await inputsUnlessOutside(scan, task);
  if (!content) return [];
  const places = await placesOf([task], scan.tree, root);
  const uncommitted = withoutRepeats([...task.files, ...task.optionalFiles]).filter((entry) =>
    anchorsOf(entry).every(({ base }) => places.get(base) === "ignored"),
  );
  const matching = runs.filter((run) => isRunOf(run, content, uncommitted));
  // Runners count a suite that fails to load as one more test, so a pass has the truer count.
  const passes = matching.filter(({ status }) => status === "passed");
  return passes.length > 0 ? passes : matching;
}
