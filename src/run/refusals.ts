import { secretsOf } from "../capture/capture.ts";
import { maskText } from "../capture/mask.ts";
import type { StaleInstall } from "../ecosystems/environment-types.ts";
import type { Project } from "../project/project.ts";
import { THIS_PLATFORM } from "../registry/platforms.ts";
import type { Readiness } from "../status/prerequisites.ts";
import { describeHolder, liveness, type Owner } from "../store/owner.ts";
import { recordRefusal } from "../store/refusals.ts";
import { CheckpointError } from "../support/errors.ts";
import { commandLine, listOf, shorten } from "../support/text.ts";
import { cureOf, describeStale } from "../verdict/stale-install.ts";
import type { ReportConflict } from "./shared-reports.ts";
import type { RunRefusal } from "./types.ts";

export const TRY_LATER = "try again when it has ended";

export const refusals = {
  disabled: (): RunRefusal => ({ code: "disabled", message: "it is disabled in the registry" }),

  manual: (): RunRefusal => ({
    code: "manual",
    message: "it is manual, and runs only when named on the command line",
  }),

  skipped: (wasStopped: boolean): RunRefusal => ({
    code: "skipped",
    message: wasStopped ? "the run was interrupted first" : "an earlier task did not pass (--bail)",
  }),

  notReady: (unready: Readiness[]): RunRefusal => ({
    code: "NOT_READY",
    message: describeUnready(unready),
  }),

  cannotCopy: (cause: string): RunRefusal => ({ code: "NOT_READY", message: cause }),

  otherPlatform: (platforms: string[]): RunRefusal => ({
    code: "other-platform",
    message: `it runs only on ${listOf(platforms, 6)}, and this is ${THIS_PLATFORM}`,
  }),

  staleInstall(root: string, stale: StaleInstall): RunRefusal {
    const nextStep = { kind: "install", ...cureOf(root, stale) } as const;
    return { code: "NOT_READY", message: describeStale(root, stale), nextStep };
  },

  alreadyRunning: (
    holder: Owner | undefined,
    ifAlive = "add --wait to await its verdict",
  ): RunRefusal => ({ code: "already-running", message: heldBy(holder, ifAlive) }),

  reportsInUse: ({ task, holder }: ReportConflict): RunRefusal => ({
    code: "already-running",
    message: `it shares report paths with ${task.name}, which is ${heldBy(holder, TRY_LATER)}`,
  }),
};

function heldBy(holder: Owner | undefined, ifAlive: string): string {
  const isVisible = holder && liveness(holder) === "alive";
  const advice = isVisible ? ifAlive : "if that is gone, run checkpoint repair --unlock";
  return `held by ${describeHolder(holder)}; ${advice}`;
}

/** Unbuilt tasks share one sentence, because after a pull or a switch of branch there are many. */
function describeUnready(unready: Readiness[]): string {
  const unbuilt = unready.filter(({ kind }) => kind === "not-built").map(({ task }) => task.name);
  const others = unready.filter(({ kind }) => kind !== "not-built").map(describeReadiness);
  return listOf(unbuilt.length > 0 ? [...others, notBuilt(unbuilt)] : others);
}

function notBuilt(names: string[]): string {
  return `${listOf(names)} passed, but must run again to build in this checkout`;
}

export function describeReadiness(readiness: Readiness): string {
  const { name } = readiness.task;
  switch (readiness.kind) {
    case "ready":
      return `${name} is ready`;
    case "not-passed":
      return readiness.status === "failed"
        ? `${name} has failed`
        : `${name} is ${readiness.status}`;
    case "not-built":
      return notBuilt([name]);
    case "outputs-changed":
      return `the outputs of ${name} are not as it left them`;
  }
}

/** Logs a request that started nothing. It is masked, since a mistyped name may hold a secret. */
export function logRefusal(
  project: Project,
  task: string,
  { code, message }: RunRefusal | CheckpointError,
): void {
  const secrets = secretsOf(project);
  recordRefusal(project.layout, {
    task: shorten(maskText(task, secrets), 200),
    requestedAt: new Date().toISOString(),
    code,
    message: shorten(maskText(message, secrets), 1000),
  });
}

/** Always throws: a record must stand for the registered command, and no other. */
export function refuseExtraArguments(
  project: Project,
  tasks: readonly string[],
  extra: string[],
): never {
  const shown = shorten(maskText(commandLine(extra), secretsOf(project)), 200);
  const error = new CheckpointError(
    "extra-arguments",
    `A check runs exactly as it is registered, so ${shown} cannot be passed to it. ` +
      "Put that in its argv, or register another task with: checkpoint add",
  );
  for (const task of tasks.length > 0 ? tasks : [""]) logRefusal(project, task, error);
  throw error;
}
