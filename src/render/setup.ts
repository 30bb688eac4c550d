import type { WorkflowChange } from "../ci/workflow/write.ts";
import type { AddReport } from "../init/add.ts";
import type { InitReport } from "../init/init.ts";
import type { Removal } from "../init/remove.ts";
import type { SwitchReport } from "../init/switch.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { commandLine, count, listOf } from "../support/text.ts";
import { workflowLines } from "./ci.ts";
import { heading, section } from "./status.ts";
import type { Style } from "./style.ts";
import { aligned, asLines, bulleted, printable } from "./text.ts";
import { lastLine } from "./verdict.ts";

const MOST_LISTED = 12;

export function renderInit(report: InitReport, style: Style, workflow?: WorkflowChange): string {
  const { skipped, dryRun } = report;
  return asLines([
    heading({ root: report.root, branch: null }, style),
    "",
    ...section(addedLines(report, style)),
    ...section(leftOut(skipped, style).map(style.dim)),
    ...section([
      ...fileChanges(report).flatMap((text) => bulleted(" ", text, style.columns)),
      ...report.warnings.flatMap((text) => bulleted(style.yellow("!"), text, style.columns)),
    ]),
    ...section(workflow ? workflowLines(workflow, dryRun, style) : []),
    initVerdict(report, style),
  ]);
}

function addedLines({ added, dryRun }: InitReport, style: Style): string[] {
  // A dry run is asked for in order to see all of it.
  const shown = dryRun ? added : added.slice(0, MOST_LISTED);
  const rows = shown.map(({ name, definition: { argv, cwd } }) =>
    [`+ ${name}`, commandLine(argv) + (cwd ? `  (in ${cwd})` : "")].map(printable),
  );
  const more = added.length - shown.length;
  return [
    ...aligned(rows).map((cells) => `  ${cells.join("  ")}`),
    ...(more > 0 ? [style.dim(`    and ${more} more`)] : []),
  ];
}

/** All of it, since a check that is not named here would seem to be covered. Grouped to stay short. */
function leftOut(skipped: InitReport["skipped"], style: Style): string[] {
  const byReason = new Map<string, string[]>();
  for (const { name, reason } of skipped) remembered(byReason, reason, () => []).push(name);
  const lines = [...byReason].flatMap(([reason, names]) =>
    bulleted("-", `${names.join(", ")}: ${reason}`, style.columns),
  );
  return lines.length > 0 ? ["  Not registered:", ...lines] : [];
}

function fileChanges(report: InitReport): string[] {
  const { added, existing, excluded, ignored, created, dryRun, state, evidence } = report;
  const guides = added.filter(({ guide }) => guide.created).length;
  const written = [
    (created || added.length > 0) && REGISTRY_PATH,
    guides > 0 && `${count(guides, "guide")} in checks/`,
    ignored.length > 0 && ".gitignore",
    ...report.edited,
  ].filter((item) => item !== false);
  const hasMoved = created && state !== "state.json";
  return [
    existing.length > 0 && `Already registered: ${listOf(existing, 6)}.`,
    written.length > 0 && `${dryRun ? "Would write" : "Wrote"} ${listOf(written, 6)}.`,
    excluded.length > 0 &&
      `Left out of the inputs, as generated: ${listOf(excluded, 8)}. Keep that out of your commits, too.`,
    hasMoved && `The usual names are in use, so records go to ${state} and ${evidence}.`,
  ].filter((line) => line !== false);
}

function initVerdict({ added, taskCount, dryRun }: InitReport, style: Style): string {
  if (taskCount === 0) {
    const summary = "register one by hand. Nothing was run.";
    return lastLine("NO CHECKS FOUND", summary, "checkpoint add test -- <command>", style);
  }
  const checks = count(added.length, "check");
  if (dryRun) {
    return lastLine("DRY RUN", `${checks} to add. Nothing was written or run.`, null, style);
  }
  const [word, summary] =
    added.length > 0 ? ["REGISTERED", checks] : ["UP TO DATE", "no new check"];
  return lastLine(style.green(word), `${summary}. Nothing was run.`, "checkpoint run", style);
}

export function renderAdd(report: AddReport, style: Style): string {
  const { task, argv, cwd, guide, dropped, enabled } = report;
  const demands = Object.entries(report.expect).map(
    ([key, value]) => `${key} ${JSON.stringify(value)}`,
  );
  const lines = [
    `+ ${task}  ${commandLine(argv)}  (in ${cwd === "." ? "the root" : cwd})`,
    `  ${guide.created ? "Wrote" : "Kept"} the guide ${guide.path}.`,
    ...(dropped.length > 0 ? [`  No longer set: ${listOf(dropped, dropped.length)}.`] : []),
    ...(demands.length > 0 ? [`  It expects: ${demands.join(", ")}.`] : []),
    ...(enabled ? [] : ["  It stays disabled."]),
  ];
  const word = style.green(report.replaced ? "REPLACED" : "REGISTERED");
  const next = `checkpoint ${enabled ? "run" : "enable"} ${task}`;
  return asLines([
    heading({ root: report.root, branch: null }, style),
    "",
    ...section(lines.map((line) => `  ${printable(line)}`)),
    lastLine(word, `${task}. Nothing was run.`, next, style),
  ]);
}

export function renderRemove(removals: Removal[]): string {
  const lines = removals.flatMap(({ task, profiles, guide }) => [
    `Removed ${task} from ${listOf([REGISTRY_PATH, ...profiles.map((name) => `the profile ${name}`)], 6)}.`,
    guide &&
      (guide.removed
        ? `Deleted its unedited guide, ${guide.path}.`
        : `Kept its guide, ${guide.path}.`),
  ]);
  const it = removals.length === 1 ? "it" : "them";
  lines.push(`init will not bring ${it} back unless you take ${it} out of "removed" there.`);
  return asLines(lines.filter((line) => line !== null).map(printable));
}

export function renderSwitch(report: SwitchReport): string {
  const { task, path, enabled, changed, required } = report;
  const position = `${changed ? "now" : "already"} ${enabled ? "enabled" : "disabled"}`;
  if (report.switch === "guide") {
    return asLines([`The guide of ${task} is ${position} (${path}). Its execution is unchanged.`]);
  }
  const gate = `It is required, so verify fails until you run: checkpoint enable ${task}`;
  return asLines([
    `Execution of ${task} is ${position} (${path}). Its guide is unchanged.`,
    ...(required && !enabled ? [gate] : []),
  ]);
}
