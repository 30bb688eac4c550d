import { type StoredProject, withStoredProject } from "../../project/stored.ts";
import { CheckpointError } from "../../support/errors.ts";
import { run } from "../run.ts";
import type { RunOptions, RunReport } from "../types.ts";
import { Scratch } from "./scratch.ts";

export interface ContentChoice {
  staged?: boolean | undefined;
  rev?: string | undefined;
}

/** `run` on the commit `rev`, or without one on the index, with the registry that it holds. */
export function runInGit(
  start: string,
  env: NodeJS.ProcessEnv,
  options: RunOptions & ContentChoice,
): Promise<RunReport> {
  return withRunnableContent(start, env, options, (stored) => run(stored.project, options, stored));
}

/** Git's files go into a scratch folder, so that they too are cleared away after a kill. */
export async function withRunnableContent<T>(
  start: string,
  env: NodeJS.ProcessEnv,
  { staged, rev, signal }: ContentChoice & Pick<RunOptions, "signal">,
  work: (stored: StoredProject) => Promise<T>,
): Promise<T> {
  if (staged && rev !== undefined) {
    throw new CheckpointError("usage", "--rev and --staged name different content. Give only one.");
  }
  const scratch = new Scratch();
  try {
    return await withStoredProject(start, env, { rev, signal, within: scratch.location }, work);
  } finally {
    await scratch.close();
  }
}
