import type * as z from "zod";
import { didYouMean } from "../support/nearest.ts";
import { shorten } from "../support/text.ts";
import type { JsonDocument, JsonPath, Mistake } from "./document.ts";
import { expectSchema, registrySchema, taskSchema } from "./keys.ts";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  array: "a list in [ ]",
  boolean: "true or false",
  object: "an object in { }",
  record: "an object in { }",
  string: "text in double quotes",
};

/** Words the most telling of zod's issues for the person who edits the registry. */
export function explain(issues: Issue[], document: JsonDocument, under: JsonPath = []): Mistake {
  // A mistyped key also shows as a missing one, and the typo is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) return { path: under, message: `${nameOf(under)} is not valid.` };
  const path = [...under, ...issue.path.filter((step) => typeof step !== "symbol")];
  const value = document.valueAt(path);

  if (issue.code === "unrecognized_keys") return unknownKey(path, issue.keys[0] ?? "");
  if (issue.code === "invalid_key") {
    const message = `the key "${path.at(-1)}" ${issue.issues[0]?.message}.`;
    return { path, message, inKey: true };
  }
  if (issue.code === "invalid_union") {
    const fitting = issue.errors.find((branch) => !branch.some(isWrongType));
    if (fitting) return explain(fitting, document, path);
  }
  if (value === undefined) return { path, message: missingKey(path) };
  if (typeof value === "string" && isCommand(path)) return { path, message: asArgv(path, value) };
  const shown = shorten(JSON.stringify(value), 60);
  const fix = fixFor(issue, path, value);
  return {
    path,
    message: `${nameOf(path)} is ${shown}, but ${demandOf(issue, path, value)}.${fix}`,
  };
}

function fixFor(issue: Issue, path: JsonPath, value: unknown): string {
  if (issue.code !== "invalid_type") return "";
  const isOptional = typeof path.at(-1) === "string" && !isCommand(path) && path.at(-1) !== "tasks";
  if (value === null && isOptional) return " For the default, leave the key out.";
  const bare = { number: /^\d+$/, boolean: /^(true|false)$/ }[String(issue.expected)];
  return typeof value === "string" && bare?.test(value) ? ` Write ${value} without quotes.` : "";
}

function isWrongType(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.every((some) => some.some(isWrongType));
  return issue.code === "invalid_type" || issue.code === "invalid_value";
}

function demandOf(issue: Issue, path: JsonPath, value: unknown): string {
  if (issue.code === "invalid_union") {
    if (isCommand(path)) return 'must be a list such as ["npm", "test"], or an object with "argv"';
    return `must be text or a list of texts${path.at(-1) === "tap" ? ", or true" : ""}`;
  }
  if (issue.code !== "invalid_type" || issue.message.startsWith("must")) return issue.message;
  const demand = `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
  const wantsList = issue.expected === "array" && typeof value === "string";
  return wantsList ? `${demand}: write ${JSON.stringify([value])}` : demand;
}

function unknownKey(path: JsonPath, key: string): Mistake {
  const known = Object.keys(schemaAt(path).shape);
  const advice = didYouMean(key, known) || ` The keys here are ${known.join(", ")}.`;
  const message = `unknown key "${key}" in ${nameOf(path)}.${advice}`;
  return { path: [...path, key], message, inKey: true };
}

function schemaAt(path: JsonPath): z.ZodObject {
  if (path.length === 0) return registrySchema;
  return path.length === 2 ? taskSchema : expectSchema;
}

function missingKey(path: JsonPath): string {
  const example = path.length === 1 ? '"tasks": {}' : '"argv": ["npm", "test"]';
  return `${nameOf(path.slice(0, -1))} has no "${path.at(-1)}". Add it, as in ${example}.`;
}

function isCommand(path: JsonPath): boolean {
  return path[0] === "tasks" && (path.length === 2 || (path.length === 3 && path[2] === "argv"));
}

function asArgv(path: JsonPath, command: string): string {
  const needsShell = /[|&;<>$`*\\()~]|^\w+=/.test(command);
  const words = (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  const argv = needsShell ? ["sh", "-c", command] : words;
  const list = `[${argv.map((word) => JSON.stringify(word)).join(", ")}]`;
  return `${nameOf(path)} is a string, but commands run without a shell. Write ${list}.`;
}

export function nameOf(path: JsonPath): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
  return steps.join("").slice(1) || "the registry";
}
