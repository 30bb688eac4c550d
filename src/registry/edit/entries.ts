import { isNegated } from "../normalize.ts";
import { addItems, addProperties, endOf, nodeAt, setProperty, spliced } from "./splice.ts";

type ListKey = "files" | "optionalFiles" | "outputs" | "needs";

/** Adds entries to one of a task's lists, in the text of a valid registry. */
export function withTaskEntries(
  original: string,
  name: string,
  key: ListKey,
  entries: readonly string[],
): string {
  if (entries.length === 0) return original;
  const text = withLongForm(original, name);
  const path = ["tasks", name, key];
  const written = nodeAt(text, path)?.children?.map(({ value }) => String(value));
  // `files` without a plain entry stands for everything, which the first plain entry would end.
  const isImplied = key === "files" && (written ?? []).every(isNegated);
  const added = isImplied ? ["**", ...entries] : entries;
  if (!written) return addProperties(text, ["tasks", name], [[key, added]]);
  return written.length === 0
    ? setProperty(text, ["tasks", name], key, added)
    : addItems(text, path, added);
}

/** Turns a task that is only its argv into an object. */
function withLongForm(text: string, name: string): string {
  const task = nodeAt(text, ["tasks", name]);
  if (task?.type !== "array") return text;
  return spliced(
    text,
    task.offset,
    endOf(task),
    `{ "argv": ${text.slice(task.offset, endOf(task))} }`,
  );
}
