import { lstatSync } from "node:fs";
import { join } from "node:path";
import { changesDuring, rewrittenBetween } from "../../inputs/changes.ts";
import { matcherOf } from "../../inputs/glob.ts";
import type { Scan, Today } from "../../inputs/scan.ts";
import { untilSettled } from "../../inputs/stamp.ts";
import type { Task } from "../../registry/types.ts";
import { readBuilt } from "../../store/built.ts";
import type { Afterwards } from "../../verdict/of-run.ts";
import type { Readiness } from "../assessor.ts";
import { checkStored } from "../evidence.ts";
import type { Project } from "../project.ts";

/** Hashing a log of this size takes about as long as waiting for its stamp to settle. */
const LARGE_LOG_BYTES = 32 * 2 ** 20;

/** What a run has put into the evidence folder, by root-relative path. */
export type Written = Record<"log" | "manifest", { path: string; hash: string | null }>;

export interface After extends Afterwards {
  /** The digest of the task's outputs. */
  outputs: string;
}

interface EndedRun {
  task: Task;
  before: Today;
  /** The scan that `before` came from. It has looked at the prerequisites' inputs too. */
  earlier: Scan;
  prerequisites: Readiness[];
  written: Written;
}

/** Once the command has ended: is everything that the run rests on still as it was? */
export async function lookAgain(project: Project, scan: Scan, run: EndedRun): Promise<After> {
  const { task, before, written } = run;
  const today = await scan.today(task);
  // A settled reading is remembered, so the closing verdict need not hash the log again.
  const log = lstatSync(join(project.root, written.log.path), { throwIfNoEntry: false });
  if (log && log.size > LARGE_LOG_BYTES) await untilSettled([log]);
  const inherited = await rewrittenInPrerequisites(scan, run);
  return {
    today,
    changes: changesDuring(before.inputs, today.inputs, matcherOf(task.allowRewrite), inherited),
    outputs: await scan.outputsDigest(task),
    log: await checkStored(project.root, scan.hasher, written.log),
    manifest: await checkStored(project.root, scan.hasher, written.manifest),
    prerequisites: disturbedPrerequisites(project, run, today),
  };
}

/** An edit that was undone leaves a prerequisite's fingerprint as it was, but the check may have read it. */
async function rewrittenInPrerequisites(scan: Scan, run: EndedRun): Promise<string[]> {
  const isOutput = matcherOf(run.task.outputs);
  const paths: string[][] = [];
  for (const { task: need } of run.prerequisites) {
    const [before, after] = [await run.earlier.today(need), await scan.today(need)];
    const isGenerated = matcherOf(need.allowRewrite);
    const rewritten = rewrittenBetween(before.inputs, after.inputs);
    paths.push(rewritten.filter((path) => !isOutput(path) && !isGenerated(path)));
  }
  return paths.flat();
}

function disturbedPrerequisites(
  { layout }: Project,
  { before, prerequisites }: EndedRun,
  today: Today,
): After["prerequisites"] {
  const [restarted, changed]: [string[], string[]] = [[], []];
  for (const need of prerequisites) {
    const { name } = need.task;
    // A run removes its task's note of what is built as it starts.
    const built = readBuilt(layout, name);
    if (need.kind !== "ready" || built?.runId !== need.builtBy) {
      restarted.push(name);
      continue;
    }
    // Only direct prerequisites are in a basis, but their fingerprints cover the others.
    const differs = ({ basis }: Today): boolean =>
      Object.hasOwn(basis.needs, name) && basis.needs[name] !== built.fingerprint;
    if (differs(before) || differs(today)) changed.push(name);
  }
  return { restarted, changed };
}
