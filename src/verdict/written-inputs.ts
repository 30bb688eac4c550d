import type { WrittenInputs } from "../inputs/changes.ts";
import { listOf } from "../support/text.ts";

/** Keeps the stored hint short. A later run names the rest. */
const MOST_ENTRIES = 20;

/** How to keep a check's own writes from spoiling its run, without losing a source as an input. */
export function adviceOnWrites({ outputs, allowRewrite, edited }: WrittenInputs): string {
  const keys = Object.entries({ outputs, allowRewrite })
    .filter(([, entries]) => entries.length > 0)
    .map(([key, entries]) => {
      const quoted = entries.slice(0, MOST_ENTRIES).map((entry) => JSON.stringify(entry));
      return `"${key}": [${quoted.join(", ")}]`;
    });
  const sentences = [
    keys.length > 0 && `If the check itself writes there, add ${keys.join(" and ")} to the task.`,
    edited.length > 0 &&
      `If the check edits ${listOf(edited)}, as a --fix does, run it again, or register a form that only reports. What it only generates, git should ignore.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
