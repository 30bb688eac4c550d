import { likelyBases } from "../../git/default-branch.ts";
import { askGitText } from "../../git/git.ts";
import { repositoryAround } from "../../git/revisions.ts";
import type { Project } from "../../project/project.ts";
import { taskNamed } from "../../registry/select.ts";
import { listRuns } from "../../store/history.ts";
import { readPins, writePins } from "../../store/pins.ts";
import { surplusRuns } from "../../store/prune.ts";
import type { RunRecord } from "../../store/record.ts";
import { codeOf } from "../../support/errors.ts";
import { withoutRepeats } from "../../support/text.ts";
import { findBaselines } from "./find.ts";

/** Call before pruning. A long day on a branch would otherwise push the base's run out of history. */
export async function pinBaselines(project: Project, run: RunRecord): Promise<void> {
  try {
    await choosePins(project, run);
  } catch (error) {
    // Outside git, say. The run itself is recorded, and `verify` says if it has no baseline.
    if (codeOf(error) === "internal-error") throw error;
  }
}

async function choosePins(project: Project, { task: name, platform }: RunRecord): Promise<void> {
  const { root, registry, layout } = project;
  const runs = listRuns(layout, name);
  const surplus = surplusRuns(runs, registry.keepRuns);
  if (surplus.length === 0) return;

  const repository = await repositoryAround(root);
  const refs = await likelyBases(repository.top);
  const found = await Promise.all(refs.map((ref) => askGitText(["merge-base", ref, "HEAD"], root)));
  const mergeBases = withoutRepeats(found.filter((commit) => commit !== undefined));
  const known = readPins(layout, name);
  const isKnown =
    known?.mergeBases.join() === mergeBases.join() &&
    surplus.every(({ runId }) => known.considered.includes(runId));
  if (isKnown) return;

  const tasks = [{ task: taskNamed(registry, name), nameOnBase: name, platform }];
  const runIds: string[] = [];
  for (const mergeBase of mergeBases) {
    const baselines = await findBaselines(project, tasks, {
      repository,
      mergeBase,
      sources: [layout],
    });
    for (const { run } of baselines.values()) runIds.push(run.runId);
  }
  writePins(layout, name, { runIds, mergeBases, considered: runs.map(({ runId }) => runId) });
}
