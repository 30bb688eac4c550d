import { nextFields } from "../status/next-step.ts";
import { lacksInputs, type StatusReport } from "../status/status-report.ts";
import { remembered } from "../support/memo.ts";
import { count, listOf } from "../support/text.ts";
import type { Style } from "./style.ts";
import { printable } from "./text.ts";

export function verdictLine(
  report: StatusReport,
  style: Style,
  { word, summary }: VerdictWords = verdictOf(report),
): string {
  const { ok } = report;
  const next = commandToAwait(report) ?? report.next;
  const painted = ok ? style.green(word) : style.red(word);
  if (next === null || !awaitsFix(report)) return lastLine(painted, summary, next, style);
  return lastLine(painted, `${summary} After a fix: ${commandText(next, style)}`, null, style);
}

/**
 * While a check runs, a person does best to await it. Programs keep `next`, which is `run --wait`
 * and would start the check again if it has ended by then.
 */
function commandToAwait({ tasks, nextStep, selection, profile }: StatusReport): string | null {
  const demanded = tasks.filter((task) => task.demanded);
  const asksForMore =
    nextStep?.kind !== "run" || nextStep.staged || nextStep.rev || nextStep.clean || nextStep.sign;
  if (asksForMore || !demanded.some(({ status }) => status === "running")) return null;
  const names = selection === "named" ? demanded.map(({ name }) => name) : [];
  return nextFields({ kind: "wait", tasks: names, profile: profile ?? undefined }).next;
}

/** Whether every open task needs a fix, or needs a task that does, so that a rerun would change nothing. */
function awaitsFix({ tasks, nextStep }: StatusReport): boolean {
  const stuck = new Set<string>();
  const dependents = new Map<string, string[]>();
  for (const task of tasks) {
    const { name, status, reasons } = task;
    const cannotStart = reasons.some(({ code }) => code === "spawn-failed");
    if (status === "failed" || cannotStart || lacksInputs(task)) stuck.add(name);
    const needs = reasons.find(({ code }) => code === "prerequisite-not-passed")?.names ?? [];
    for (const need of needs) remembered(dependents, need, () => []).push(name);
  }
  // The loop also visits what it adds, so a chain of thousands needs no recursion.
  for (const name of stuck) for (const other of dependents.get(name) ?? []) stuck.add(other);
  const open = tasks.filter(({ demanded, status }) => demanded && status !== "passed");
  return nextStep?.kind === "run" && open.length > 0 && open.every(({ name }) => stuck.has(name));
}

export function lastLine(word: string, summary: string, next: string | null, style: Style): string {
  const advice = next === null ? "" : ` Next: ${commandText(next, style)}`;
  return `${style.bold(word)}: ${summary}${advice}`;
}

/** A command can hold outside text: an install names its folder. */
function commandText(command: string, style: Style): string {
  return style.cyan(printable(command));
}

export interface VerdictWords {
  word: string;
  summary: string;
}

/** The verdict in words, for any medium. */
export function verdictOf(report: StatusReport): VerdictWords {
  const { ok, tasks, findings, profile, selection } = report;
  const word = ok ? "VERIFIED" : "NOT VERIFIED";
  const demanded = tasks.filter((task) => task.demanded);
  const awaited = ok && awaitedText(report);
  if (awaited) return { word: "PASSED HERE", summary: `${awaited}.` };
  if (demanded.length === 0) {
    const lack = profile === null ? "no check is required" : `the profile ${profile} has no checks`;
    return { word, summary: `${lack}, so nothing is proven. Add one with checkpoint init or add.` };
  }

  const held = demanded.filter(({ status }) => status === "passed").length;
  const check = `${selection === "profile" ? profile : selection} check`;
  const tally =
    demanded.length === 1
      ? `the ${check} ${holding(held === 1)}`
      : `${held} of ${count(demanded.length, check)} hold`;
  const blocking = findings.filter(({ effect }) => effect === "blocks").length;
  const but = blocking > 0 ? `; ${count(blocking, "finding shuts", "findings shut")} the gate` : "";
  return { word, summary: `${tally}${but}.` };
}

export function verdictText(report: StatusReport): string {
  const { word, summary } = verdictOf(report);
  return `${word}: ${summary}`;
}

/** What `run` and the hooks let go, since only other platforms can give it. */
export function awaitedText({ tasks }: StatusReport): string | undefined {
  // `renderReport` may be given a report of a release that had no `awaiting`.
  const open = tasks.filter(({ demanded, awaiting = [] }) => demanded && awaiting.length > 0);
  const each = open.map(({ name, awaiting }) => `${name} on ${listOf(awaiting, 6)}`);
  return each.length > 0 ? `verify still awaits ${listOf(each)}` : undefined;
}

export function holding(holds: boolean): string {
  return holds ? "holds" : "does not hold";
}
