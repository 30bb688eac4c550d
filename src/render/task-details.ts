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

const main = (text: string): Detail => ({ text, tone: "main" });
const aside = (text: string): Detail => ({ text, tone: "aside" });
const command = (text: string): Detail => ({ text: `→ ${text}`, tone: "command" });

export function detailsOf(
  row: Row,
  { now, isVerbose }: { now: number; isVerbose: boolean },
): Detail[] {
  const reasons = reasonsToShow(row, isVerbose);
  const otherReasons = reasons.filter((reason) => !isFailure(reason));
  return [
    ...stateDetails(row, now),
    ...failureDetails(row, reasons.filter(isFailure), isVerbose),
    ...otherReasons.flatMap((reason) => reasonDetails(row, reason, now, isVerbose)),
    ...originDetails(row),
    ...adviceDetails(row, isVerbose),
    ...(isVerbose ? backgroundDetails(row) : []),
  ];
}

function stateDetails({ status, run, refusal }: Row, now: number): Detail[] {
  const details: Detail[] = [];
  if (refusal) details.push(main(refusalText(refusal)));
  if (status === "passed" && run) details.push(aside(summaryOf(run, now)));
  if (status === "running" && run) details.push(main(runningText(run, now)));
  return details;
}

function isFailure({ code }: Reason): boolean {
  return code === "exit-code" || code === "tests-failed";
}

/** The exit code and the failed tests share a line, above the tests' names. */
function failureDetails({ status, run }: Row, reasons: Reason[], isVerbose: boolean): Detail[] {
  const details: Detail[] = [];
  if (reasons.length > 0) details.push(main(reasons.map(({ message }) => message).join(", ")));
  for (const { hint } of reasons) if (hint) details.push(aside(hint));
  if (status === "failed" && run) {
    append(details, failingTests(run, isVerbose).map(aside));
    for (const line of run.errorLines ?? []) details.push(aside(`  ${line}`));
  }
  return details;
}

function reasonDetails(
  { name, run }: Row,
  reason: Reason,
  now: number,
  isVerbose: boolean,
): Detail[] {
  const age = reason.code === "interrupted" && run ? `, ${formatAge(run.startedAt, now)}` : "";
  return [
    main(reason.message + age),
    ...changedFiles(reason, name, isVerbose).map(aside),
    ...(reason.hint ? [aside(reason.hint)] : []),
  ];
}

function originDetails({ status, run, worktree, imported }: Row): Detail[] {
  const details: Detail[] = [];
  if (worktree) details.push(aside(`ran in ${worktree}`));
  if (imported && run) details.push(aside(importedText(run, status === "passed")));
  return details;
}

function adviceDetails(row: Row, isVerbose: boolean): Detail[] {
  const { name, status, reasons, run, guide, next, nextStep } = row;
  const details: Detail[] = [];
  if (status === "failed" && run) {
    const failures = isVerbose ? run.failures : run.failures.slice(0, 1);
    const reruns = withoutRepeats(failures.flatMap(({ rerun }) => rerun ?? []));
    append(details, [...reruns, logCommand(row, run)].map(command));
  }
  const wasCutShort = reasons.some(({ code }) => code === "interrupted");
  const needsGuide = status === "failed" || (status === "unverified" && run && !wasCutShort);
  if (needsGuide && guide) details.push(aside(`guide: ${guide}`));
  if (status === "running") details.push(command(`checkpoint log ${name} --follow`));
  else if (next && !isPlainRun(nextStep)) details.push(command(next));
  return details;
}

function backgroundDetails({ run, description }: Row): Detail[] {
  const details: Detail[] = [];
  const ranOn = run && ranOnText(run);
  if (ranOn) details.push(aside(`ran on ${ranOn}`));
  if (description) details.push(aside(description));
  return details;
}

function reasonsToShow({ reasons, refusal }: Row, isVerbose: boolean): Reason[] {
  const repeatsRefusal = ({ code }: Reason): boolean =>
    code === refusal?.code || (refusal?.code === "NOT_READY" && code === "prerequisite-not-passed");
  const shown = isVerbose ? reasons : withoutConsequences(reasons);
  return shown.filter((reason) => !repeatsRefusal(reason));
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
