import { likelyBases } from "../../git/default-branch.ts";
import { askGitText } from "../../git/git.ts";
import { repositoryAround } from "../../git/revisions.ts";
import type { Project } from "../../project/project.ts";
import { taskNamed } from "../../registry/select.ts";
import { listRuns } from "../../store/history.ts";
import { pinnedRuns, readPins, writePins } from "../../store/pins.ts";
import type { RunRecord } from "../../store/record.ts";
import { codeOf } from "../../support/errors.ts";
import { withoutRepeats } from "../../support/text.ts";
import { findBaselines } from "./find.ts";

const MOST_SHARED_PINS = 16;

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
  const sources = layout.histories;
  const listings = sources.map((source) => listRuns(source, name));
  const oldest = listings.flatMap((runs) => runs.slice(0, -registry.keepRuns));
  if (oldest.length === 0) return;

  const repository = await repositoryAround(root);
  const refs = await likelyBases(repository.top);
  const found = await Promise.all(refs.map((ref) => askGitText(["merge-base", ref, "HEAD"], root)));
  const mergeBases = withoutRepeats(found.filter((commit) => commit !== undefined));
  const known = readPins(layout, name);
  const isKnown =
    known?.mergeBases.join() === mergeBases.join() &&
    oldest.every(({ runId }) => known.considered.includes(runId));
  if (isKnown) return;

  const tasks = [{ task: taskNamed(registry, name), nameOnBase: name, platform }];
  const runIds: string[] = [];
  for (const mergeBase of mergeBases) {
    const baselines = await findBaselines(project, tasks, {
      repository,
      mergeBase,
      sources,
    });
    for (const { run } of baselines.values()) runIds.push(run.runId);
  }
  const considered = listings.flat().map(({ runId }) => runId);
  writePins(layout, name, { runIds, mergeBases, considered });
  if (!layout.common) return;
  // Other worktrees have other bases, so their pins stay.
  const shared = withoutRepeats([...runIds, ...pinnedRuns(layout.common.layout, name)]);
  writePins(layout.common.layout, name, {
    runIds: shared.slice(0, MOST_SHARED_PINS),
    mergeBases: [],
    considered: [],
  });
}
