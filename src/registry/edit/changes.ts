import type { Node } from "jsonc-parser";
import type { RegistryFile, TaskFile } from "../keys.ts";
import type { Task } from "../types.ts";
import { formatProperty, type JsonStyle } from "./format.ts";
import { withoutEntry } from "./remove.ts";
import { addItems, addProperties, endOf, keyOf, nodeAt, setProperty, spliced } from "./splice.ts";

// Each of these takes the text of a valid registry, and returns it with one thing changed.

export type Settings = Pick<RegistryFile, "$schema" | "state" | "evidence" | "shareWorktrees">;

export function newRegistry(settings: Settings, style: JsonStyle): string {
  const properties = Object.entries({ ...settings, tasks: {} }).map(
    ([key, value]) => style.unit + formatProperty(key, value, style.unit, style),
  );
  return ["{", properties.join(`,${style.eol}`), "}", ""].join(style.eol);
}

export function withNewTasks(
  text: string,
  tasks: readonly { name: string; definition: TaskFile }[],
  style?: JsonStyle,
): string {
  const entries = tasks.map(({ name, definition }) => [name, shortestForm(definition)] as const);
  return addProperties(text, ["tasks"], entries, style);
}

export function withTask(text: string, name: string, task: TaskFile): string {
  return setProperty(text, ["tasks"], name, shortestForm(task));
}

export function withExclusions(
  text: string,
  patterns: readonly string[],
  style?: JsonStyle,
): string {
  if (patterns.length === 0) return text;
  if (nodeAt(text, ["exclude"])) return addItems(text, ["exclude"], patterns, style);
  return addProperties(text, [], [["exclude", patterns]], style);
}

export function withTaskEnabled(text: string, name: string, enabled: boolean): string {
  const task = nodeAt(text, ["tasks", name]);
  if (task?.type !== "array") return setProperty(text, ["tasks", name], "enabled", enabled);
  const argv = text.slice(task.offset, endOf(task));
  return spliced(text, task.offset, endOf(task), `{ "argv": ${argv}, "enabled": ${enabled} }`);
}

/** Out of the tasks and the profiles, and into `removed`. */
export function withTaskRemoved(text: string, { name, argv, cwd }: Task): string {
  let rest = withoutKey(text, ["tasks", name]);
  const profiles = (nodeAt(text, ["profiles"])?.children ?? []).map(keyOf);
  for (const profile of profiles) {
    const mention = (): Node | undefined =>
      nodeAt(rest, ["profiles", profile.normalize()])?.children?.find(
        ({ value }) => String(value).normalize() === name,
      );
    for (let item = mention(); item; item = mention()) rest = withoutEntry(rest, item);
  }
  const command = cwd === "." ? argv : { argv, cwd };
  if (nodeAt(rest, ["removed"])) return setProperty(rest, ["removed"], name, command);
  return addProperties(rest, [], [["removed", { [name]: command }]]);
}

/** For a task that is registered again. */
export function withoutRemoval(text: string, name: string): string {
  const rest = withoutKey(text, ["removed", name]);
  const isEmptied = rest !== text && nodeAt(rest, ["removed"])?.children?.length === 0;
  return isEmptied ? withoutKey(rest, ["removed"]) : rest;
}

function withoutKey(text: string, path: string[]): string {
  const property = nodeAt(text, path)?.parent;
  return property ? withoutEntry(text, property) : text;
}

/** The keys that a task spells out. */
export function keysOfTask(text: string, name: string): string[] {
  const task = nodeAt(text, ["tasks", name]);
  if (task?.type !== "object") return ["argv"];
  return (task.children ?? []).map(keyOf);
}

function shortestForm(task: TaskFile): TaskFile | string[] {
  const values = Object.values(task).filter((value) => value !== undefined);
  return values.length === 1 ? task.argv : task;
}
