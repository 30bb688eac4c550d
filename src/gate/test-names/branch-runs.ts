import { patchSince } from "../../git/changes.ts";
import { askGitText } from "../../git/git.ts";
import { currentBranch } from "../../git/work-tree.ts";
import { listRuns, readRun } from "../../store/history.ts";
import type { Layout } from "../../store/layout.ts";
import type { RunRecord } from "../../store/record.ts";
import { oldestFirst } from "../../store/run-names.ts";
import { remembered } from "../../support/memo.ts";
import type { TestId } from "../../test-results/test-list.ts";
import type { Base } from "../base.ts";
import { changedLines } from "../baseline/blame.ts";
import type { StoredRun } from "../baseline/runs.ts";
import { titleOf } from "./pairing.ts";

/**
 * The task's other runs on this branch since its first failure there, oldest first. A run is the
 * branch's by its commit or, since a rebase replaces those, by the branch's name. Another platform
 * or command has other tests.
 */
export async function runsSinceFirstFailure(
  histories: readonly Layout[],
  base: Base,
  current: RunRecord,
): Promise<StoredRun[]> {
  const all = histories.flatMap((layout) =>
    listRuns(layout, current.task).map((name) => ({ ...name, layout })),
  );
  const listed = [...new Map(all.map((run) => [run.runId, run])).values()]
    .filter(({ runId, platform }) => runId !== current.runId && platform === current.platform)
    .sort(oldestFirst);
  const first = listed.findIndex(({ outcome }) => outcome === "failed");
  if (first < 0) return [];

  const { repository, content, mergeBase } = base;
  const tip = content.kind === "commit" ? content.commit : "HEAD";
  const [commits = "", checkedOut] = await Promise.all([
    askGitText(["rev-list", `${mergeBase}..${tip}`], repository.top),
    tip === "HEAD" ? currentBranch(repository.top) : undefined,
  ]);
  const ownCommits = new Set(commits.split("\n"));
  const branch = checkedOut ?? current.git.branch;
  return listed.slice(first).flatMap(({ layout, ...name }) => {
    const read = readRun(layout, current.task, name);
    if (read.kind !== "intact") return [];
    const { git, argv } = read.record;
    const isOnBranch =
      ownCommits.has(git.commit ?? "-") || (branch !== null && git.branch === branch);
    const hasSameCommand = argv.join("\0") === current.argv.join("\0");
    return isOnBranch && hasSameCommand ? [{ run: read.record, layout }] : [];
  });
}

/** Tells whether the base may be why a test of an earlier run has gone. */
export class BaseChanges {
  readonly #base: Base;
  readonly #lines = new Map<string, Promise<string | undefined>>();

  constructor(base: Base) {
    this.#base = base;
  }

  async mayExplain({ git: { commit } }: RunRecord, test: TestId): Promise<boolean> {
    if (commit === null || !/^[\da-f]+$/.test(commit)) return false;
    const lines = await remembered(this.#lines, commit, () => this.#linesSince(commit));
    // Runners append subtests and parameters to a title, which the source does not have there.
    const title = titleOf(test).replace(/[[(/].*/, "") || titleOf(test);
    return lines === undefined || (lines !== "" && lines.includes(title));
  }

  /** Undefined where the base holds that commit, so that its work may have been reviewed and merged. */
  async #linesSince(commit: string): Promise<string | undefined> {
    const { repository, mergeBase } = this.#base;
    const fork = await askGitText(["merge-base", commit, mergeBase], repository.top);
    if (fork === undefined || fork === mergeBase) return "";
    if (fork === commit) return undefined;
    return changedLines(
      await patchSince(repository, fork, { kind: "commit", commit: mergeBase }, []),
    );
  }
}
