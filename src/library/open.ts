import { fileURLToPath } from "node:url";
import type * as z from "zod";
import { verify } from "../gate/verify.ts";
import { verifyInGit } from "../gate/verify-in-git.ts";
import { type Project, projectAt } from "../project/project.ts";
import { requireRoot } from "../registry/root.ts";
import { report } from "../report/report.ts";
import { runInGit } from "../run/clean/run-in-git.ts";
import { run } from "../run/run.ts";
import type { RunEvent, RunReport } from "../run/types.ts";
import { status } from "../status/status.ts";
import { waitForRuns } from "../status/wait.ts";
import { checkedArguments } from "./arguments.ts";
import * as schemas from "./options.ts";
import type { CheckpointProject, OpenOptions, RunOptions, StatusOptions } from "./types.ts";

/** The project that `folder` is in. Throws `no-registry` if there is none. */
export function openProject(
  folder: string | URL = ".",
  options: OpenOptions = {},
): CheckpointProject {
  const start = checkedArguments(schemas.folderSchema, folder, "openProject");
  const { env = process.env } = checkedArguments(schemas.openOptions, options, "openProject");
  const root = requireRoot(start instanceof URL ? fileURLToPath(start) : start);
  const load = (): Project => projectAt(root, { ...env });

  const reading =
    <O extends Pick<StatusOptions, "signal">, R>(
      name: string,
      schema: z.ZodType<O>,
      operation: (options: O) => Promise<R>,
    ) =>
    async (given: unknown = {}): Promise<R> => {
      const checked = checkedArguments(schema, given, name);
      checked.signal?.throwIfAborted();
      return operation(checked);
    };

  return {
    root,
    status: reading("status", schemas.statusOptions, async (given) => {
      if (given.wait) await waitForRuns(load(), { ...given, coversAllTasks: true });
      return status(load(), given);
    }),
    verify: reading("verify", schemas.verifyOptions, async ({ staged, ...given }) => {
      const isInGit = staged || given.rev !== undefined;
      if (given.wait)
        await waitForRuns(load(), isInGit ? { signal: given.signal, coversAllTasks: true } : given);
      return isInGit ? verifyInGit(root, { ...env }, given) : verify(load(), given);
    }),
    report: reading("report", schemas.reportOptions, (given) => report(load(), given)),
    run: async (given = {}) => {
      const checked = checkedArguments(schemas.runOptions, given, "run");
      const isInGit = checked.staged || checked.rev !== undefined;
      return runWithListener(checked, (guarded) =>
        isInGit ? runInGit(root, { ...env }, guarded) : run(load(), guarded),
      );
    },
  };
}

/** A listener that fails must not leave a check running, or a run unrecorded. */
async function runWithListener(
  options: RunOptions,
  start: (options: Parameters<typeof runInGit>[2]) => Promise<RunReport>,
): Promise<RunReport> {
  const stop = new AbortController();
  const forward = (): void => stop.abort(options.signal?.reason);
  const errors: unknown[] = [];
  const onEvent = async (event: RunEvent): Promise<void> => {
    try {
      if (errors.length === 0) await options.onEvent?.(event);
    } catch (error) {
      errors.push(error);
      stop.abort();
    }
  };

  if (options.signal?.aborted) forward();
  options.signal?.addEventListener("abort", forward);
  try {
    const result = await start({ ...options, signal: stop.signal, onEvent });
    if (errors.length > 0) throw errors[0];
    return result;
  } finally {
    options.signal?.removeEventListener("abort", forward);
  }
}
