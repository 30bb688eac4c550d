import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { LogOutcome } from "../capture/log-file.ts";
import type { EnvironmentDuringRun } from "../environment/during-run.ts";
import { checkStored } from "../history/find-run.ts";
import type { CurrentInputs, Scan } from "../inputs/scan.ts";
import { untilSettled } from "../inputs/stamp.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../registry/types.ts";
import type { Readiness } from "../status/prerequisites.ts";
import { readBuilt } from "../store/built.ts";
import type { RunRecord } from "../store/record.ts";
import type { RootPath } from "../support/paths.ts";
import type { Afterwards } from "../verdict/of-run.ts";
import type { ObservedEnvironment, WatchedEnvironment } from "./environment-during-run.ts";
import type { InputWatch } from "./inputs-during-run.ts";
import { sortWrittenInputs } from "./written-inputs.ts";

/** Hashing a log of this size takes about as long as waiting for its stamp to settle. */
const LARGE_LOG_BYTES = 32 * 2 ** 20;

/** What a run has put into the evidence folder, by root-relative path. */
export interface WrittenFiles {
  log: { path: RootPath; outcome: LogOutcome };
  manifest: { path: RootPath; hash: string | null };
}

export interface AfterRun extends Afterwards {
  outputs: NonNullable<RunRecord["outputs"]>;
  environment: (ObservedEnvironment & EnvironmentDuringRun) | undefined;
}

interface EndedRun {
  task: Task;
  before: CurrentInputs;
  changesSeenBy: InputWatch;
  environment: WatchedEnvironment | undefined;
  prerequisites: Readiness[];
  written: WrittenFiles;
}

/** Once the command has ended: is everything that the run rests on still as it was? */
export async function checkAfterRun(
  project: Project,
  scan: Scan,
  run: EndedRun,
): Promise<AfterRun> {
  const { task, written } = run;
  const current = await scan.current(task);
  await readBackLargeLog(project, scan, written.log);
  const changes = await run.changesSeenBy(scan);
  const { path, outcome } = written.log;
  const logHash = outcome.kind === "written" ? outcome.hash : null;
  return {
    current,
    changes,
    writtenInputs: await sortWrittenInputs(project, task, run.before.inputs, changes),
    outputs: { digest: await scan.outputsDigest(task), files: await scan.outputCounts(task) },
    environment: await run.environment?.after(scan),
    staleInstall: await run.environment?.staleInstall(scan),
    log: await checkStored(project.layout.root, scan.hasher, { path, hash: logHash }),
    manifest: await checkStored(project.layout.root, scan.hasher, written.manifest),
    prerequisites: disturbedPrerequisites(project, run, current),
  };
}

/** Spares a large log a second hashing, both here and in the closing report. */
async function readBackLargeLog(
  { layout }: Project,
  { hasher }: Scan,
  { path, outcome }: WrittenFiles["log"],
): Promise<void> {
  if (outcome.kind !== "written" || outcome.bytes <= LARGE_LOG_BYTES) return;
  const location = join(layout.root, path);
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (!stats) return;
  // Only a file whose stamp has settled is cached.
  await untilSettled([stats]);
  await hasher.readBack(location, path, outcome);
}

function disturbedPrerequisites(
  { layout }: Project,
  { before, prerequisites }: EndedRun,
  current: CurrentInputs,
): AfterRun["prerequisites"] {
  const restarted: string[] = [];
  const changed: string[] = [];
  for (const need of prerequisites) {
    const { name } = need.task;
    // A run deletes its task's `built` file as it starts, so one that is still going shows too.
    const built = readBuilt(layout, name);
    if (need.kind !== "ready" || built?.runId !== need.builtBy) {
      restarted.push(name);
      continue;
    }
    // Only direct prerequisites are in a basis, but their fingerprints cover the others.
    const differs = ({ basis }: CurrentInputs): boolean =>
      Object.hasOwn(basis.needs, name) && basis.needs[name] !== built.fingerprint;
    if (differs(before) || differs(current)) changed.push(name);
  }
  return { restarted, changed };
}
