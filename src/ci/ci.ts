import { join } from "node:path";
import { type Base, findBase } from "../gate/base.ts";
import { noBaseline } from "../gate/base-tests.ts";
import { effectsOf } from "../gate/effects.ts";
import { runsSinceFirstFailure } from "../gate/test-names/branch-runs.ts";
import { type VerifyReport, verify } from "../gate/verify.ts";
import type { Project } from "../project/project.ts";
import { loadRegistry } from "../registry/load.ts";
import { Scratch } from "../run/clean/scratch.ts";
import { run } from "../run/run.ts";
import type { RunReport } from "../run/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { append } from "../support/lists.ts";
import { baseOf, eventOf } from "./base.ts";
import { lackingBaseline, pullBaselines, runBaselines } from "./baselines.ts";
import { TOKEN_VARIABLE } from "./github.ts";
import { outputsIn, requireEmptyOutput, writeOutput } from "./job-output.ts";
import { adoptOwnRuns, forgettingBuilds } from "./own-runs.ts";
import { hasRuns, pullAll, withHistoryIn } from "./private-history.ts";
import type { CiOptions, CiRemark, CiReport } from "./types.ts";
import { waiversFor } from "./waivers.ts";

interface Job {
  /** With the checkout's own history, which gives no pass. */
  project: Project;
  /** With a history that starts empty, as does that of `baselines`. */
  checked: Project;
  baselines: Project;
  base: Base | undefined;
  options: CiOptions;
  remarks: CiRemark[];
}

/**
 * One CI job, from finding the base to the verdict. `answer` is called while the job's own history
 * still exists, so that it can quote the logs.
 */
export async function ci<T>(
  given: Project,
  options: CiOptions,
  answer: (report: CiReport, project: Project) => Promise<T>,
): Promise<T> {
  const { [TOKEN_VARIABLE]: _forUsAlone, ...env } = given.env;
  const project = { ...given, env };
  const event = eventOf(env);
  // Mistakes in the request are found before any check has taken its time.
  effectsOf(options);
  if (options.job.kind === "work") requireEmptyOutput(options.job.output);
  const ref = options.base ?? (await baseOf(project.root, event));
  const base =
    ref === undefined ? undefined : await findBase(project.root, ref, { kind: "working-tree" });

  const scratch = new Scratch();
  try {
    const checked = {
      ...withHistoryIn(project, join(scratch.location, "checked")),
      laterHistory: project.layout,
    };
    const baselines = withHistoryIn(project, join(scratch.location, "baselines"));
    const remarks: CiRemark[] = base ? [] : [{ kind: "no-base", trigger: event?.trigger ?? "" }];
    const job: Job = { project, checked, baselines, base, options, remarks };

    const onEvent = forgettingBuilds(project, options.onEvent);
    const ran = await gatherPasses({ ...job, options: { ...options, onEvent } }).finally(() =>
      handOver(job),
    );
    options.signal?.throwIfAborted();
    const verdict = await judgeWithBaselines(job);
    if (options.job.kind === "work")
      await handOverBaselines(job, verdict, options.job.output, scratch.location);

    const labels = await waiversFor(event, verdict.findings, given.env);
    options.signal?.throwIfAborted();
    const report = concluded(verdict, ran, labels.waivers, job);
    return await answer({ ...report, remarks: [...remarks, ...labels.remarks] }, checked);
  } finally {
    await scratch.close();
  }
}

async function gatherPasses({
  checked,
  baselines,
  options,
  remarks,
}: Job): Promise<RunReport | undefined> {
  const { job, signal } = options;
  if (job.kind === "all") return run(checked, options);
  if (job.kind === "work") return run(checked, { ...options, tasks: [job.task], withNeeds: true });

  const from = job.kind === "gate" ? outputsIn(job.from, "checked") : undefined;
  // With every worker lost there is nothing to take, and each task shows as never run.
  if (from?.length === 0) return undefined;
  const { problems } = await pullAll(checked, { from, signal });
  for (const { task, message } of problems)
    remarks.push({ kind: "run-left-out", task, cause: message });
  const ofBase = job.kind === "gate" ? outputsIn(job.from, "baseline") : [];
  if (ofBase.length > 0) await pullAll(baselines, { from: ofBase, signal });
  return undefined;
}

/** The runs join the project's history, for `log`, `report` and `push`. */
async function handOver({ project, checked, options: { job }, remarks }: Job): Promise<void> {
  if (job.kind === "work") writeOutput(job.output, "checked", checked);
  try {
    if (!hasRuns(checked.layout.evidence)) return;
    await pullAll(project, { from: [checked.layout.evidence] });
    await adoptOwnRuns(project, checked.layout);
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    remarks.push({ kind: "runs-not-kept", cause: error.message });
  }
}

/** Looks for a baseline in pushed evidence, and then makes one, only while some task lacks it. */
async function judgeWithBaselines(job: Job): Promise<VerifyReport> {
  const { baselines, options, remarks } = job;
  const lacking = ({ base }: VerifyReport): string[] => (base ? lackingBaseline(base) : []);
  let verdict = await judge(job);
  const runsChecks = options.job.kind === "all" || options.job.kind === "work";
  if (!verdict.base || !runsChecks || lacking(verdict).length === 0) return verdict;
  const { mergeBase } = verdict.base;

  append(remarks, await pullBaselines(baselines, lacking(verdict), options));
  verdict = await judge(job);
  if (lacking(verdict).length === 0) return verdict;
  const ofBase = { ...options, onEvent: options.onBaseEvent };
  append(remarks, await runBaselines(baselines, lacking(verdict), mergeBase, ofBase));
  options.signal?.throwIfAborted();
  return judge(job);
}

function judge({ project, checked, baselines, base, options }: Job): Promise<VerifyReport> {
  const { job, profile, strict, allow, requireBaseline, signal } = options;
  // Read again, since a check may have edited it.
  return verify(
    { ...checked, registry: loadRegistry(checked.root) },
    {
      profile,
      strict,
      allow,
      signal,
      base: base?.ref,
      tasks: job.kind === "work" ? [job.task] : undefined,
      signers: job.kind === "signed" ? job.signers : undefined,
      requireBaseline: requireBaseline && base !== undefined,
      baselineSources: [checked.layout, baselines.layout],
      otherHistories: [project.layout, baselines.layout],
    },
  );
}

/** Only the runs that were used: all that was ever pushed could be hundreds of megabytes. */
async function handOverBaselines(
  { baselines, base }: Job,
  verdict: VerifyReport,
  output: string,
  scratch: string,
): Promise<void> {
  if (!base || !hasRuns(baselines.layout.evidence)) return;
  const used = new Set(verdict.base?.baselines.map(({ runId }) => runId));
  for (const current of verdict.tasks.flatMap((task) => task.run ?? [])) {
    const ofBranch = await runsSinceFirstFailure([baselines.layout], base, current);
    for (const earlier of ofBranch) used.add(earlier.run.runId);
  }
  const chosen = withHistoryIn(baselines, join(scratch, "chosen"));
  await pullAll(chosen, {
    from: [baselines.layout.evidence],
    only: (_task, { runId }) => used.has(runId),
  });
  writeOutput(output, "baseline", chosen);
}

function concluded(
  verdict: VerifyReport,
  ran: RunReport | undefined,
  waivers: string[],
  { base, options }: Job,
): Omit<CiReport, "remarks"> {
  const { job, strict, allow = [], requireBaseline } = options;
  const refusals = new Map(ran?.tasks.map(({ name, refusal }) => [name, refusal]));
  const tasks = verdict.tasks.map((task) => ({
    ...task,
    refusal: refusals.get(task.name) ?? null,
  }));
  // A worker answers for its task alone. Findings, and other platforms, are the gate's to judge.
  if (job.kind === "work") return { ...verdict, ...ran, findings: [], job: job.kind, waivers: [] };

  const baseless =
    requireBaseline && base === undefined
      ? [noBaseline(null, "there is no base to compare with")]
      : [];
  const findings = [...verdict.findings, ...baseless].map(
    effectsOf({ strict, allow: [...allow, ...waivers] }),
  );
  const haveAllPassed = tasks.length > 0 && tasks.every(({ status }) => status === "passed");
  const ok = haveAllPassed && findings.every(({ effect }) => effect !== "blocks");
  return { ...verdict, ok, tasks, findings, job: job.kind, waivers };
}
