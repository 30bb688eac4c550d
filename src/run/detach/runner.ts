import { once } from "node:events";
import { loadProject, type Project } from "../../project/project.ts";
import type { StoredProject } from "../../project/stored.ts";
import { CheckpointError, messageOf, systemCode } from "../../support/errors.ts";
import { withRunnableContent } from "../clean/run-in-git.ts";
import { withManualTasksOf } from "../manual-tasks.ts";
import { logRefusal } from "../refusals.ts";
import { run } from "../run.ts";
import type { RunOptions, RunReport } from "../types.ts";
import { type DetachAnswer, type DetachRequest, RUNNER_VARIABLE } from "./messages.ts";

export function isDetachedRunner(env: NodeJS.ProcessEnv): boolean {
  return env[RUNNER_VARIABLE] !== undefined && process.connected === true;
}

/** The background half of `run --detach`. It answers its starter once, and then goes on alone. */
export async function serveDetached(
  folder: string,
  { [RUNNER_VARIABLE]: _notForChecks, ...env }: NodeJS.ProcessEnv,
  { signal, killSignal }: { signal: AbortSignal; killSignal: AbortSignal },
): Promise<void> {
  const starter = new Starter();
  const [request]: DetachRequest[] = await once(process, "message");
  let reportNow: (() => Promise<RunReport>) | undefined;
  const options: RunOptions & DetachRequest = {
    ...request,
    signal: AbortSignal.any([signal, starter.left]),
    killSignal,
    onPlanned(report) {
      reportNow = report;
    },
    async onEvent({ kind }) {
      if (kind !== "started" || !reportNow) return;
      const report = reportNow;
      reportNow = undefined;
      // The check waits for this, so the answer says `running` however short the check is.
      await starter.answer({ kind: "started", report: await report() });
    },
  };

  const runIn = (project: Project, stored?: StoredProject): Promise<RunReport> =>
    run(project, options, stored).catch((error: unknown) => {
      // Nobody is left to tell, so history has to.
      if (starter.isAnswered) logRefusal(project, "", asRefusal(error));
      throw error;
    });
  try {
    const report = await (options.staged || options.rev !== undefined
      ? withRunnableContent(folder, env, options, (stored) => {
          const isGuarded = options.refuseManual === true;
          return runIn(
            isGuarded
              ? withManualTasksOf(loadProject(folder, env), stored.project)
              : stored.project,
            stored,
          );
        })
      : runIn(loadProject(folder, env)));
    await starter.answer({ kind: "ended", report });
  } catch (error) {
    await starter.answer(failureOf(error));
  }
}

/** The process that has started this one, and waits for an answer. */
class Starter {
  isAnswered = false;
  readonly #leaving = new AbortController();
  /** Aborts if it goes away without its answer, as after Ctrl-C. */
  readonly left = this.#leaving.signal;

  constructor() {
    process.once("disconnect", () => {
      if (!this.isAnswered) this.#leaving.abort();
    });
  }

  async answer(answer: DetachAnswer): Promise<void> {
    if (this.isAnswered || !process.connected) return;
    this.isAnswered = true;
    await new Promise((resolve) => process.send?.(answer, resolve));
  }
}

function failureOf(error: unknown): DetachAnswer {
  return error instanceof CheckpointError
    ? { kind: "error", code: error.code, message: error.message }
    : { kind: "crashed", code: systemCode(error), message: messageOf(error) };
}

function asRefusal(error: unknown): CheckpointError {
  return new CheckpointError("detach-failed", `a detached run broke off: ${messageOf(error)}`);
}
