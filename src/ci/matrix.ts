import { withPrerequisites } from "../registry/graph.ts";
import { covers } from "../registry/platforms.ts";
import { demandedTasks, type Selection, taskNamed } from "../registry/select.ts";
import type { Registry, Task } from "../registry/types.ts";
import type { TaskStatus } from "../status/status-report.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import { because } from "../verdict/reasons.ts";

/** As a CI system takes it: one job for each value of `task`. */
export interface Matrix {
  task: string[];
}

/** One job for each entry. */
export interface PlatformMatrix {
  include: {
    task: string;
    /** Null where any platform will do. */
    platform: string | null;
    /** The label of GitHub's runner for it, or the platform itself where GitHub hosts none. */
    runner: string;
  }[];
}

type Verdict = Pick<TaskStatus, "name" | "status" | "demanded" | "reasons" | "run">;

const RUNNERS = new Map([
  ["linux", "ubuntu-latest"],
  ["linux-x64", "ubuntu-latest"],
  ["linux-arm64", "ubuntu-24.04-arm"],
  ["darwin", "macos-latest"],
  ["darwin-arm64", "macos-latest"],
  ["darwin-x64", "macos-15-intel"],
  ["win32", "windows-latest"],
  ["win32-x64", "windows-latest"],
  ["win32-arm64", "windows-11-arm"],
]);
const NOT_ABOUT_ITS_RUN = new Set<ReasonCode>(["platform-missing", "prerequisite-not-passed"]);

/** What is due, and what `run <task> --with-needs` can do on a machine that has built nothing. */
export function matrixOf(
  registry: Registry,
  verdicts: Pick<TaskStatus, "name" | "status" | "demanded">[],
): Matrix {
  const due = verdicts.filter((verdict) => verdict.demanded && isDue(registry, verdict));
  return { task: due.map(({ name }) => name) };
}

/** The same, with a job for each platform from which a task, or one that it needs, lacks a pass. */
export function platformMatrixOf(registry: Registry, verdicts: Verdict[]): PlatformMatrix {
  const demanded = verdicts
    .filter((it) => it.demanded)
    .map(({ name }) => taskNamed(registry, name));
  const involved = new Set(withPrerequisites(registry, demanded));
  const include = verdicts.flatMap((verdict) => {
    const task = taskNamed(registry, verdict.name);
    const getsJobs = verdict.demanded || (involved.has(task) && task.platforms.length > 0);
    if (!getsJobs || !isDue(registry, verdict)) return [];
    return platformsToRun(registry, task, verdict).map((platform) => ({
      task: task.name,
      platform,
      runner: RUNNERS.get(platform ?? "linux") ?? platform ?? "",
    }));
  });
  return { include };
}

/** Every job, whatever the records say: `ci` believes none of them. */
export function wholeMatrixOf(registry: Registry, selection: Selection): PlatformMatrix {
  const demanded = new Set(demandedTasks(registry, selection));
  const unrun = [...registry.tasks.values()].map(
    (task): Verdict => ({
      name: task.name,
      status: "pending",
      demanded: demanded.has(task),
      reasons: [because.neverRun()],
      run: null,
    }),
  );
  return platformMatrixOf(registry, unrun);
}

function isDue(registry: Registry, { name, status }: Pick<TaskStatus, "name" | "status">): boolean {
  if (status === "passed" || status === "running") return false;
  const all = withPrerequisites(registry, [taskNamed(registry, name)]);
  return all.every(({ enabled, manual }) => enabled && !manual);
}

function platformsToRun(
  registry: Registry,
  task: Task,
  { reasons, run }: Verdict,
): (string | null)[] {
  const missing = reasons.find(({ code }) => code === "platform-missing")?.names ?? [];
  const hasOwnReason = reasons.some(({ code }) => !NOT_ABOUT_ITS_RUN.has(code));
  const lacking = task.platforms.filter(
    (listed) =>
      missing.includes(listed) || (hasOwnReason && (!run || covers(listed, run.platform))),
  );
  if (lacking.length > 0) return lacking;
  // One job will do, where the task and all that it needs can run.
  const lists = withPrerequisites(registry, [task]).map(({ platforms }) => platforms);
  const suits = (platform: string): boolean =>
    lists.every((list) => list.length === 0 || list.some((listed) => covers(listed, platform)));
  return [lists.flat().find(suits) ?? null];
}
