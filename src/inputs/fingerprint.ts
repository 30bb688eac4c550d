import { TASK_KEYS } from "../registry/keys.ts";
import type { Task } from "../registry/types.ts";
import { digestOf } from "../support/digest.ts";
import { remembered } from "../support/memo.ts";
import { declaredEnvironment, declaredNames, variableIn } from "./variables.ts";

const SCHEME = "checkpoint-fingerprint-1";
/** Along a chain of `needs`, each task's is asked for again after every later check. */
const DEFINITIONS = new WeakMap<Task, Basis["definition"]>();

/** All that a pass rests on, as digests. Comparing two tells what has changed. */
export interface Basis {
  /** By registry key. Keys at their defaults are left out, so that a new key voids no pass. */
  definition: Record<string, string>;
  inputs: string;
  /** Null for a variable that is unset, or a tool that is not found. */
  env: Record<string, string | null>;
  tools: Record<string, string | null>;
  needs: Record<string, string>;
}

export function fingerprintOf(basis: Basis): string {
  return digestOf([SCHEME, basis]);
}

export function definitionOf(task: Task): Basis["definition"] {
  return remembered(DEFINITIONS, task, () => digestsOfKeys(task));
}

function digestsOfKeys(task: Task): Basis["definition"] {
  const definition: Basis["definition"] = {};
  for (const [key, { voidsPassBy }] of Object.entries(TASK_KEYS)) {
    const value = voidsPassBy === "never" ? undefined : voidsPassBy(task);
    if (value !== undefined) definition[key] = digestOf(value);
  }
  return definition;
}

/** A secret counts only as set or unset: its digest could be guessed, and rotating it is no change. */
export function envDigestsOf(task: Task, env: NodeJS.ProcessEnv, secrets: string[]): Basis["env"] {
  if (task.env.length === 0) return {};
  const seen = declaredEnvironment(task, env);
  const digestFor = (name: string): string | null => {
    const value = variableIn(seen, name);
    if (value === undefined) return null;
    return secrets.includes(name) ? "set" : digestOf([name, value]);
  };
  return Object.fromEntries(declaredNames(task, seen).map((name) => [name, digestFor(name)]));
}
