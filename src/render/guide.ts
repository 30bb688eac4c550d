import type { GuideList, GuideReading } from "../guides/guide.ts";
import type { Style } from "./style.ts";
import { aligned, asLines, printable, printableLines } from "./text.ts";

export function renderGuideList({ guides }: GuideList, style: Style): string {
  if (guides.length === 0) return asLines(["No task has a guide. Write one in checks/<task>.md."]);
  const rows = guides.map(({ task, path, enabled, taskEnabled, description }) => {
    const remarks = [
      !enabled && "(guide disabled)",
      !taskEnabled && "(task disabled)",
      description,
    ];
    return [task, path, remarks.filter(Boolean).join(" ")].map(printable);
  });
  return asLines([
    ...aligned(rows).map(
      ([task, path, remarks = ""]) => `${task}  ${path}  ${style.dim(remarks.trim())}`,
    ),
    "",
    `Read one with: ${style.cyan("checkpoint guide <task>")}`,
  ]);
}

/** The Markdown as it was written, except that a terminal will obey none of it. */
export function renderGuide({ guide }: GuideReading): string {
  return `${printableLines(guide.body.trimEnd())}\n`;
}
