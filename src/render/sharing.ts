import type { NoteProblem } from "../sharing/notes.ts";
import type { Pull } from "../sharing/pull.ts";
import type { Push } from "../sharing/push.ts";
import type { RunProblem, SharedRun } from "../sharing/shared-run.ts";
import { count, listOf, withoutRepeats } from "../support/text.ts";
import type { Style } from "./style.ts";
import { aligned, asLines, printable } from "./text.ts";

export function renderPush(result: Push, style: Style): string {
  const { sent, notes, dryRun, expired, alreadyThere } = result;
  const remote = printable(result.remote);
  const lines = [...runLines(sent), ...problemLines(result.problems, result.noteProblems, style)];
  if (expired > 0) {
    const dropped = count(expired, "old run or note", "old runs and notes");
    lines.push(`${dryRun ? "Would drop" : "Dropped"} ${dropped} from the remote.`);
  }
  const contents = contentsOf(sent, notes);
  if (contents !== "") {
    if (sent.length > 0) lines.push(`Whoever can read ${remote} can read the logs pushed to it.`);
    return asLines([...lines, `${dryRun ? "Would push" : "Pushed"} ${contents} to ${remote}.`]);
  }
  const last =
    alreadyThere > 0
      ? `Nothing to push: ${remote} already has ${count(alreadyThere, "run")} of these files.`
      : "Nothing to push: no run of the files as they are now can be shared. Next: checkpoint run";
  return asLines([...lines, last]);
}

export function renderPull(result: Pull, style: Style): string {
  const { imported, problems, unknownTasks, busy } = result;
  const isFromSeveral = result.sources.length > 1;
  const withSource = problems.map((problem) => ({
    ...problem,
    runId: isFromSeveral ? `${problem.runId} in ${problem.source}` : problem.runId,
  }));
  const lines = [...runLines(imported), ...problemLines(withSource, result.noteProblems, style)];
  for (const { branch, path } of result.noteConflicts) {
    const conflict = `${branch} has two notes, each written without seeing the other. The one that is not shown is in ${path}`;
    lines.push(`  ${style.yellow("!")} ${printable(conflict)}`);
  }
  if (unknownTasks.length > 0) {
    lines.push(printable(`Left out the runs of ${listOf(unknownTasks)}: not in this registry.`));
  }
  if (busy.length > 0) lines.push(`Left the state and log of ${listOf(busy)} to the runner here.`);

  const sources = printable(listOf(result.sources));
  const contents = contentsOf(imported, result.notes);
  const bad = problems.filter(({ code }) => code === "damaged" || code === "too-large").length;
  const warning = bad > 0 ? ` ${count(bad, "run")} did not arrive whole.` : "";
  const news =
    contents === "" ? `Nothing new in ${sources}.` : `Pulled ${contents} from ${sources}.`;
  return asLines([...lines, `${news}${warning} Next: checkpoint status`]);
}

/** A line for each task, with how its runs ended. */
function runLines(runs: SharedRun[]): string[] {
  const rows = withoutRepeats(runs.map(({ task }) => task)).map((task) => {
    const outcomes = runs.filter((run) => run.task === task).map(({ outcome }) => outcome);
    const tally = withoutRepeats(outcomes).map(
      (outcome) => `${outcomes.filter((other) => other === outcome).length} ${outcome}`,
    );
    return [task, tally.join(", ")];
  });
  return aligned(rows).map((cells) => `  ${cells.join("  ")}`);
}

function problemLines(runs: RunProblem[], notes: NoteProblem[], style: Style): string[] {
  return [
    ...runs.map(({ task, runId, message }) => `${task}, run ${runId}: ${message}`),
    ...notes.map(({ path, message }) => `${path}: left out, because ${message}`),
  ].map((line) => `  ${style.yellow("!")} ${printable(line)}`);
}

function contentsOf(runs: SharedRun[], branches: string[]): string {
  const parts = [
    ...(runs.length > 0 ? [count(runs.length, "run")] : []),
    ...(branches.length > 0 ? [`the note of ${printable(listOf(branches))}`] : []),
  ];
  return parts.join(" and ");
}
