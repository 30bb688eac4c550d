import type { AuditEdit, AuditReport, FileGroup } from "../audit/types.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { count } from "../support/text.ts";
import { renderJson } from "./json.ts";
import { section } from "./status.ts";
import type { Style } from "./style.ts";
import { printable } from "./text.ts";
import { lastLine } from "./verdict.ts";

const KIND_NAMES = {
  prose: "prose",
  pictures: "pictures",
  "editor-settings": "editor settings",
  "ci-settings": "CI settings",
};

export function editLines(
  task: string,
  { applied, add, leftOut, kept }: AuditEdit,
  style: Style,
): string[] {
  const titled = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : section([style.bold(title), ...lines]);
  return [
    ...titled(
      "Never opened:",
      leftOut.map((group) => `  ${nameOf(group)}  ${style.dim(count(group.count, "file"))}`),
    ),
    ...titled(
      "Kept:",
      kept.map((group) => `  ${nameOf(group)}  ${style.dim(printable(group.reason))}`),
    ),
    ...titled(
      `${applied ? "Added" : "Would add"} to ${task} in ${REGISTRY_PATH}:`,
      keyLines(add, style),
    ),
  ];
}

export function keyLines(add: AuditEdit["add"], style: Style): string[] {
  return Object.entries(add).map(([key, entries]) => {
    const quoted = entries.map((entry) => renderJson(entry).trimEnd());
    return style.cyan(`  "${key}": [${quoted.join(", ")}]`);
  });
}

/** Nothing where the audit's own verdict says all. */
export function editVerdict(
  { task, undeclared }: AuditReport,
  edit: AuditEdit,
  style: Style,
): string | undefined {
  if (edit.refusal) {
    const summary = `the trace of ${task} may be incomplete: ${printable(edit.refusal.message)}, then audit again.`;
    return lastLine(style.red("NOT APPLIED"), summary, null, style);
  }
  if (!edit.applied) return undefined;
  const left = undeclared.filter(({ fix }) => !fix).length;
  const lost = edit.leftOut.reduce((sum, group) => sum + group.count, 0);
  const changes = [
    undeclared.length > left &&
      `covers ${count(undeclared.length - left, "more file")} that it read`,
    lost > 0 && `leaves out ${count(lost, "file")} that it never opened`,
  ];
  const summary = `${task} now ${changes.filter(Boolean).join(", and ")}.`;
  if (left === 0) return lastLine(style.green("APPLIED"), summary, `checkpoint run ${task}`, style);
  return lastLine(
    style.red("UNDECLARED READS"),
    `${summary} No entry can cover ${left} more.`,
    null,
    style,
  );
}

function nameOf(group: FileGroup): string {
  if (group.kind !== "tests") return KIND_NAMES[group.kind];
  return group.package === "." ? "tests" : `the tests of ${printable(group.package ?? "")}`;
}
