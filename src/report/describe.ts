import { maskText } from "../capture/mask.ts";
import { secretValues } from "../capture/secrets.ts";
import type { VerifyReport } from "../gate/verify.ts";
import { currentCommit } from "../git/work-tree.ts";
import { readGuideFile } from "../guides/files.ts";
import { entryOfRun } from "../history/history.ts";
import type { Project } from "../project/project.ts";
import type { TaskStatus } from "../status/status-report.ts";
import { listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import { VERSION } from "../support/version.ts";
import { logEndOf } from "./log-end.ts";
import { reportedTests } from "./test-changes.ts";
import type { HandoffReport, HandoffTask, PastRun } from "./types.ts";
import { uncommittedInputs } from "./uncommitted.ts";

const MOST_PAST_RUNS = 30;
const OUTDATED_REASONS = new Set<ReasonCode>([
  "inputs-changed",
  "definition-changed",
  "environment-changed",
  "prerequisite-changed",
]);

/** Adds logs, guides, past runs and the commit to the verdicts, and masks secrets in them. */
export async function describe(project: Project, verdicts: VerifyReport): Promise<HandoffReport> {
  const secrets = secretValues(project.env, project.registry.secrets);
  const { note, judged } = verdicts;
  const tasks: HandoffTask[] = [];
  for (const task of verdicts.tasks) {
    tasks.push(await describeTask(project, task, verdicts, secrets));
  }
  const commit = judged.kind === "commit" ? judged.commit : await currentCommit(project.root);
  const checked = tasks.flatMap(({ run, outdated }) => (run && !outdated ? [run] : []));
  return {
    ...verdicts,
    note: note && { ...note, text: maskText(note.text, secrets) },
    tasks,
    // A finding may quote a script, before and after.
    findings: verdicts.findings.map((one) => ({ ...one, message: maskText(one.message, secrets) })),
    generatedAt: new Date().toISOString(),
    generatorVersion: VERSION,
    branch: judged.kind === "commit" ? null : verdicts.branch,
    commit,
    uncommitted:
      judged.kind === "working-tree" ? await uncommittedInputs(project, checked, commit) : null,
    diff: null,
    diffTruncated: false,
  };
}

async function describeTask(
  { root, registry, layout }: Project,
  task: TaskStatus,
  verdicts: VerifyReport,
  secrets: readonly string[],
): Promise<HandoffTask> {
  const { name, reasons, run } = task;
  // A commit that is judged may have a task that the working tree lacks.
  const registered = registry.tasks.get(name);
  const guide = task.guide === null ? null : await readGuideFile(root, task.guide);
  const outdated = run !== null && reasons.some(({ code }) => OUTDATED_REASONS.has(code));
  return {
    ...task,
    argv: (run?.argv ?? registered?.argv ?? []).map((word) => maskText(word, secrets)),
    manual: registered?.manual ?? false,
    outdated,
    testChanges: run && !outdated ? await reportedTests(layout, run, verdicts) : null,
    log: run && logEndOf(layout, task, run, secrets),
    guideText: guide?.kind === "valid" ? maskText(guide.body.trim(), secrets) : null,
    history: pastRuns(layout, name),
  };
}

function pastRuns(layout: Layout, task: string): PastRun[] {
  return listRuns(layout, task)
    .slice(-MOST_PAST_RUNS)
    .map((name) => {
      const { at, status, run, imported } = entryOfRun(layout, task, name);
      return {
        runId: name.runId,
        startedAt: at,
        status: status ?? "unverified",
        durationMs: run?.durationMs ?? null,
        imported,
      };
    });
}
