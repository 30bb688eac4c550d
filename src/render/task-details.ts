import type { RunRefusal, TaskRun } from "../run/types.ts";
import { isPlainRun } from "../status/next-step.ts";
import type { TaskStatus } from "../status/status-report.ts";
import type { Reason, RunRecord } from "../store/record.ts";
import { formatAge, formatDuration } from "../support/duration.ts";
import { append, largest } from "../support/lists.ts";
import { count, withoutRepeats } from "../support/text.ts";
import { ranOnText } from "./environment.ts";

const MOST_FILES = 8;
const FILES_IN_A_MESSAGE = 2;
const MOST_FAILURES = 3;

export type Row = TaskStatus & Partial<Pick<TaskRun, "executed" | "refusal">>;

/** One line beside a task's name: what matters, what supports it, or something to type. */
export interface Detail {
  text: string;
  tone: "main" | "aside" | "command";
}

export function detailsOf(
  row: Row,
  { now, isVerbose }: { now: number; isVerbose: boolean },
): Detail[] {
  const { status, run, refusal, name } = row;
  const main = (text: string): Detail => ({ text, tone: "main" });
  const aside = (text: string): Detail => ({ text, tone: "aside" });
  const command = (text: string): Detail => ({ text: `→ ${text}`, tone: "command" });
  const details: Detail[] = [];

  if (refusal) details.push(main(refusalText(refusal)));
  if (status === "passed" && run) details.push(aside(summaryOf(run, now)));
  if (status === "running" && run) details.push(main(runningText(run, now)));

  const repeatsRefusal = ({ code }: Reason): boolean =>
    code === refusal?.code || (refusal?.code === "NOT_READY" && code === "prerequisite-not-passed");
  const shown = isVerbose ? row.reasons : withoutConsequences(row.reasons);
  const reasons = shown.filter((reason) => !repeatsRefusal(reason));
  const ofFailure = reasons.filter(({ code }) => code === "exit-code" || code === "tests-failed");
  if (ofFailure.length > 0) details.push(main(ofFailure.map(({ message }) => message).join(", ")));
  append(
    details,
    ofFailure.flatMap(({ hint }) => (hint ? [aside(hint)] : [])),
  );
  if (status === "failed" && run) {
    const lines = [
      ...failingTests(run, isVerbose),
      ...(run.errorLines ?? []).map((line) => `  ${line}`),
    ];
    append(details, lines.map(aside));
  }

  for (const reason of reasons.filter((other) => !ofFailure.includes(other))) {
    const age = reason.code === "interrupted" && run ? `, ${formatAge(run.startedAt, now)}` : "";
    details.push(main(reason.message + age), ...changedFiles(reason, name, isVerbose).map(aside));
    if (reason.hint) details.push(aside(reason.hint));
  }
  if (row.worktree) details.push(aside(`ran in ${row.worktree}`));
  if (row.imported && run) details.push(aside(importedText(run, status === "passed")));

  if (status === "failed" && run) {
    const reruns = run.failures
      .slice(0, isVerbose ? undefined : 1)
      .flatMap(({ rerun }) => rerun ?? []);
    append(details, [...withoutRepeats(reruns), logCommand(row, run)].map(command));
  }
  const wasCutShort = reasons.some(({ code }) => code === "interrupted");
  const needsGuide = status === "failed" || (status === "unverified" && run && !wasCutShort);
  if (needsGuide && row.guide) details.push(aside(`guide: ${row.guide}`));
  if (status === "running") details.push(command(`checkpoint log ${name} --follow`));
  else if (row.next && !isPlainRun(row.nextStep)) details.push(command(row.next));
  const ranOn = isVerbose && run && ranOnText(run);
  if (ranOn) details.push(aside(`ran on ${ranOn}`));
  if (isVerbose && row.description) details.push(aside(row.description));
  return details;
}

/** One edit reaches a task both directly and through its prerequisites. Once is enough to say it. */
function withoutConsequences(reasons: Reason[]): Reason[] {
  const isEdited = reasons.some(({ code }) => code === "inputs-changed");
  const awaited = reasons.find(({ code }) => code === "prerequisite-not-passed")?.names ?? [];
  return reasons.filter(
    ({ code, names = [] }) =>
      code !== "prerequisite-changed" ||
      !(isEdited || names.every((name) => awaited.includes(name))),
  );
}

export function refusalText({ code, message }: RunRefusal): string {
  return code === "NOT_READY" ? `NOT_READY: ${message}` : `not started: ${message}`;
}

export function testsText({ tests }: RunRecord): string | undefined {
  if (!tests) return undefined;
  const executed = count(tests.total - tests.skipped, "test");
  return tests.skipped > 0 ? `${executed}, ${tests.skipped} skipped` : executed;
}

function summaryOf(run: RunRecord, now: number): string {
  const age = formatAge(run.checkedAt ?? run.startedAt, now).padEnd(11);
  return [age, formatDuration(run.durationMs ?? 0).padEnd(6), testsText(run) ?? ""].join(" ");
}

/** A clone with nothing installed shows a pulled pass too, which must not read as a local one. */
function importedText({ platform }: RunRecord, holds: boolean): string {
  return `imported from ${platform}${holds ? ", so its environment is not compared" : ""}`;
}

function runningText({ startedAt, owner }: RunRecord, now: number): string {
  return `for ${formatDuration(Math.max(0, now - Date.parse(startedAt)))}, in process ${owner?.pid}`;
}

/** A record names only the first few, so the rest are counted from its totals. */
function failingTests({ failures, tests }: RunRecord, isVerbose: boolean): string[] {
  const lines = failures
    .slice(0, isVerbose ? undefined : MOST_FAILURES)
    .map(({ name, message }) => `  ${name}${message ? `: ${message.split("\n")[0]}` : ""}`);
  const more = tests ? tests.failed + tests.errored - lines.length : 0;
  return lines.length > 0 && more > 0 ? [...lines, `  and ${more} more`] : lines;
}

/** A message names only the first few files. */
function changedFiles(reason: Reason, task: string, isVerbose: boolean): string[] {
  const sizes = [reason.modified, reason.added, reason.removed].map((paths) => paths?.length ?? 0);
  const isOneKind = sizes.filter((size) => size > 0).length === 1;
  if (largest(sizes) <= FILES_IN_A_MESSAGE + (isOneKind ? 1 : 0)) return [];
  const lines = signedPaths(reason).map((line) => `  ${line}`);
  if (isVerbose || lines.length <= MOST_FILES + 1) return lines;
  return [
    ...lines.slice(0, MOST_FILES),
    `  ${lines.length - MOST_FILES} more: checkpoint status ${task}`,
  ];
}

export function logCommand({ name, latest }: Row, { runId }: RunRecord): string {
  return latest ? `checkpoint log ${name}` : `checkpoint log ${name} --run ${shortId(runId)}`;
}

/** Its random end, which `log --run` accepts. */
export function shortId(runId: string): string {
  return runId.slice(-8);
}

/** The changed files of a reason, as `~ modified`, `+ added` and `- removed`. */
export function signedPaths({ modified = [], added = [], removed = [] }: Reason): string[] {
  return Object.entries({ "~": modified, "+": added, "-": removed }).flatMap(([sign, paths]) =>
    paths.map((path) => `${sign} ${path}`),
  );
}
