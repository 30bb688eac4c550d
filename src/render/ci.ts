import type { CiRemark } from "../ci/types.ts";
import type { WorkflowChange } from "../ci/workflow/write.ts";
import type { Style } from "./style.ts";
import { bulleted } from "./text.ts";

export function remarkText(remark: CiRemark): string {
  switch (remark.kind) {
    case "no-base":
      return `This ${remark.trigger} has no base, so nothing was compared. To name one, add --base.`;
    case "evidence-unread":
      return `Pushed evidence was not searched for a baseline. ${remark.cause}`;
    case "base-not-run":
      return `The base's ${remark.task} gave no baseline: ${remark.cause}`;
    case "labels-unread":
      return `The pull request's labels could not be read (${remark.cause}). Give the job "pull-requests: read".`;
    case "runs-not-kept":
      return `This job's runs were not added to the checkout's history. ${remark.cause}`;
    case "run-left-out":
      return `A run of ${remark.task}: ${remark.cause}`;
  }
}

export function workflowLines(
  { path, created, todo }: WorkflowChange,
  dryRun: boolean,
  { columns, yellow }: Style,
): string[] {
  const written = `${dryRun ? "Would write" : "Wrote"} ${path}.`;
  return [
    ...bulleted(
      " ",
      created ? written : `${path} is there already, and was left as it is.`,
      columns,
    ),
    ...todo.flatMap((line) => bulleted(yellow("!"), line, columns)),
  ];
}
