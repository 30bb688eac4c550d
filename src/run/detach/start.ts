import { type ChildProcess, spawn } from "node:child_process";
import { ownCommand } from "../../platform/own-program.ts";
import { nextFields, type WaitStep } from "../../status/next-step.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { RunReport } from "../types.ts";
import { type DetachAnswer, type DetachRequest, RUNNER_VARIABLE } from "./messages.ts";

export interface DetachReport extends RunReport {
  /** The runner that goes on in the background. Null if no check started, so that none is left. */
  detached: { pid: number } | null;
}

/**
 * Starts a runner that outlives this process and its terminal, and reports once its first task is
 * recorded as `running`. Until then, `signal` or the end of this process ends the runner too.
 */
export async function startDetached(
  { folder, env }: { folder: string; env: NodeJS.ProcessEnv },
  request: DetachRequest,
  signal: AbortSignal,
): Promise<DetachReport> {
  signal.throwIfAborted();
  const [program, ...args] = ownCommand(["run", "--detach", `-C=${folder}`]);
  const runner = spawn(program, args, {
    env: { ...env, [RUNNER_VARIABLE]: "1" },
    detached: true,
    windowsHide: true,
    // It holds none of our streams, or `$(checkpoint run --detach)` would wait for it.
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  try {
    return reportOf(await answerOf(runner, request, signal), runner, request);
  } finally {
    if (runner.connected) runner.disconnect();
    runner.unref();
  }
}

function answerOf(
  runner: ChildProcess,
  request: DetachRequest,
  signal: AbortSignal,
): Promise<DetachAnswer> {
  return new Promise((resolve, reject) => {
    runner.on("error", reject);
    runner.once("spawn", () => runner.send(request));
    runner.once("message", (answer: DetachAnswer) => resolve(answer));
    runner.once("disconnect", () => {
      const message =
        "The runner ended before it had started a check. To see why, leave out --detach.";
      reject(new CheckpointError("detach-failed", message));
    });
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}

function reportOf(
  answer: DetachAnswer,
  { pid }: ChildProcess,
  { tasks, all, profile, clean }: DetachRequest,
): DetachReport {
  switch (answer.kind) {
    case "error":
      throw new CheckpointError(answer.code, answer.message);
    case "crashed":
      throw Object.assign(new Error(answer.message), { code: answer.code });
    case "ended":
      return { ...answer.report, detached: null };
    case "started": {
      const { report } = answer;
      const named = all || tasks?.length ? report.tasks.map(({ name }) => name) : [];
      const { judged } = report;
      const step: WaitStep = {
        kind: "wait",
        tasks: named,
        ...(profile && { profile }),
        ...(clean && { clean }),
        ...(judged.kind === "index" && { staged: true }),
        ...(judged.kind === "commit" && { rev: judged.commit.slice(0, 12) }),
      };
      return { ...report, ok: false, ...nextFields(step), detached: pid ? { pid } : null };
    }
  }
}
