import { constants } from "node:os";
import { isWindows } from "../platform/system.ts";
import { startWatchdog } from "../platform/watchdog.ts";
import { type Command, locateProgram, type NotStarted } from "./command.ts";
import { ProcessGroup } from "./group.ts";
import { type Exit, type Launched, launch } from "./launch.ts";
import { type OutputHandler, Relay } from "./relay.ts";
import { makeSuspendable, runningTimeMs } from "./suspension.ts";

export interface ChildRequest extends Command {
  readonly timeoutMs?: number;
  /** Sends the group the signal that its reason names, or SIGTERM; SIGKILL follows after 5 s. */
  readonly stop: AbortSignal;
  /** Kills the group at once. */
  readonly kill: AbortSignal;
  /** Gets stdout and stderr as one stream, and may keep the chunks. If it throws, so does the run. */
  readonly onOutput: OutputHandler;
}

export type ChildOutcome =
  | { readonly kind: "exited"; readonly exitCode: number; readonly hadLeftovers?: true }
  | { readonly kind: "signalled"; readonly signal: string }
  | ({ readonly kind: "timed-out" } & Exit)
  | ({ readonly kind: "interrupted" } & Exit)
  | NotStarted;

const NEVER_STARTED: ChildOutcome = { kind: "interrupted", exitCode: null, signal: null };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a command with no shell and no input. When this returns, its whole group has ended. */
export async function runChild(request: ChildRequest): Promise<ChildOutcome> {
  if (request.stop.aborted) return NEVER_STARTED;
  const program = locateProgram(request);
  if (program.kind === "not-started") return program;

  if (isWindows) {
    const { launchOnWindows } = await import("./launch-on-windows.ts");
    const child = await launchOnWindows(program.file, request);
    return child.kind === "launched" ? supervise(child, request, () => {}) : child;
  }

  const watchdog = startWatchdog();
  try {
    const child = await launch(program.file, request, watchdog, request.stop);
    if (child.kind === "stopped") return NEVER_STARTED;
    if (child.kind === "not-started") return child;
    return await supervise(child, request, watchdog.dismiss);
  } finally {
    watchdog.dismiss();
  }
}

async function supervise(
  child: Launched,
  { timeoutMs, stop, kill, onOutput }: ChildRequest,
  onGroupEnded: () => void,
): Promise<ChildOutcome> {
  const group = new ProcessGroup(child.pid);
  const relay = new Relay(child.output, onOutput, () => group.kill());

  // The first cause stands, whatever the child does next: it may trap the signal and exit 0.
  let cutShort: "timed-out" | "interrupted" | undefined;
  const cancelTimeout = startTimer(timeoutMs ?? Number.POSITIVE_INFINITY, () => {
    cutShort ??= "timed-out";
    group.stop("SIGTERM");
  });
  const forgetStop = onAbort(stop, () => {
    cutShort ??= "interrupted";
    group.stop(isSignalName(stop.reason) ? stop.reason : "SIGTERM");
  });
  const forgetKill = onAbort(kill, () => {
    cutShort ??= "interrupted";
    group.kill();
  });

  const forgetGroup = makeSuspendable(child.pid);

  try {
    const exit = await child.exit;
    const outcome = cutShort ? { kind: cutShort, ...exit } : outcomeOf(exit);
    cancelTimeout();
    relay.readAhead();
    const hadLeftovers = await group.endLeftovers();
    forgetGroup();
    onGroupEnded();
    await relay.finish();
    return hadLeftovers && outcome.kind === "exited" ? { ...outcome, hadLeftovers } : outcome;
  } finally {
    forgetGroup();
    forgetStop();
    forgetKill();
  }
}

function outcomeOf({ exitCode, signal }: Exit): ChildOutcome {
  if (exitCode !== null) return { kind: "exited", exitCode };
  return { kind: "signalled", signal: signal ?? "unknown" };
}

function isSignalName(reason: unknown): reason is NodeJS.Signals {
  return typeof reason === "string" && Object.hasOwn(constants.signals, reason);
}

/** Returns its canceller. */
function onAbort(signal: AbortSignal, action: () => void): () => void {
  if (signal.aborted) action();
  else signal.addEventListener("abort", action);
  return () => signal.removeEventListener("abort", action);
}

/**
 * Unlike `setTimeout`, it does not count the time spent suspended, nor fire at once when given
 * more than 24 days. Returns its canceller.
 */
function startTimer(delayMs: number, action: () => void): () => void {
  const deadline = runningTimeMs() + delayMs;
  let timer: NodeJS.Timeout | undefined;
  const check = (): void => {
    const leftMs = deadline - runningTimeMs();
    if (leftMs <= 0) action();
    else timer = setTimeout(check, Math.min(leftMs, LONGEST_TIMER_MS));
  };
  check();
  return () => clearTimeout(timer);
}
