import type { Task } from "../registry/types.ts";
import { digestOf } from "../support/digest.ts";
import { declaredEnvironment, variableIn } from "./variables.ts";

const SCHEME = "checkpoint-fingerprint-1";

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
  const expect = Object.entries(task.expect).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.toSorted() : value,
  ]);
  const voiding = {
    argv: task.argv,
    cwd: task.cwd === "." ? undefined : task.cwd,
    files: task.files.join() === "**" ? undefined : asSet(task.files),
    optionalFiles: asSet(task.optionalFiles),
    outputs: asSet(task.outputs),
    allowRewrite: asSet(task.allowRewrite),
    normalizeEol: task.normalizeEol || undefined,
    env: asSet(task.env),
    setEnv: Object.keys(task.setEnv).length > 0 ? task.setEnv : undefined,
    tools: asSet(task.tools),
    needs: asSet(task.needs),
    expect: expect.length > 0 ? Object.fromEntries(expect) : undefined,
  };
  const present = Object.entries(voiding).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([key, value]) => [key, digestOf(value)]));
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
  return Object.fromEntries(task.env.map((name) => [name, digestFor(name)]));
}

function asSet(items: string[]): string[] | undefined {
  return items.length > 0 ? items.toSorted() : undefined;
}
