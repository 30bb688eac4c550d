import { constants } from "node:os";
import { withChecksSuspended } from "../capture/suspension.ts";
import { endingGitOn } from "../git/git.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** Under `npm run` or `npx`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const SAME_KEYPRESS_MS = 50;
const OUTPUT_GRACE_MS = 1000;

export interface Interruption {
  /** Aborts at the first signal, with its name as the reason. */
  signal: AbortSignal;
  /** Aborts at the second Ctrl-C. */
  killSignal: AbortSignal;
}

/** Ends a command that a signal has stopped. It has no message to print. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor({ reason }: AbortSignal) {
    super("interrupted");
    this.exitCode = exitCodeForSignal(reason);
  }
}

/** Checks run in groups of their own and get no Ctrl-C or Ctrl-Z, so we pass those on. */
export async function catchingSignals<T>(
  work: (interruption: Interruption) => Promise<T>,
  beforeSuspending?: () => void,
): Promise<T> {
  const [stop, kill] = [new AbortController(), new AbortController()];
  let firstAt: number | undefined;
  const onSignal = (name: NodeJS.Signals): void => {
    firstAt ??= performance.now();
    // A closing terminal sends several signals at once; only Ctrl-C again means "now".
    if (name === "SIGINT" && performance.now() - firstAt > SAME_KEYPRESS_MS) kill.abort(name);
    stop.abort(name);
  };
  const onSuspend = (): void => {
    beforeSuspending?.();
    // With no listener, the signal stops this process, and the call returns after `fg`.
    process.off("SIGTSTP", onSuspend);
    withChecksSuspended(() => process.kill(process.pid, "SIGTSTP"));
    process.on("SIGTSTP", onSuspend);
  };
  process.on("SIGTSTP", onSuspend);
  // Never `once`: with no listener left, write-file-atomic's exit hook raises the signal again.
  for (const name of ENDING_SIGNALS) process.on(name, onSignal);
  try {
    return await work({ signal: stop.signal, killSignal: kill.signal });
  } finally {
    for (const name of ENDING_SIGNALS) process.off(name, onSignal);
    process.off("SIGTSTP", onSuspend);
  }
}

/** After a signal it throws `Interrupted`, once git has ended and the temporary files are gone. */
export function unlessInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return catchingSignals(async ({ signal }) => {
    // Work that does not watch the signal, such as importing runs, is safe to end at any point.
    signal.addEventListener("abort", () => {
      process.exitCode = exitCodeForSignal(signal.reason);
      exitSoon();
    });
    try {
      const result = await endingGitOn(signal, () => work(signal));
      signal.throwIfAborted();
      return result;
    } catch (error) {
      throw signal.aborted ? new Interrupted(signal) : error;
    }
  });
}

/** Node would wait for a stalled reader of our output for ever, though we were asked to end. */
export function exitSoon(): void {
  setTimeout(() => process.exit(), OUTPUT_GRACE_MS).unref();
}

/** The shell's convention. */
export function exitCodeForSignal(name: unknown): number {
  const number = Object.entries(constants.signals).find(([known]) => known === name)?.[1];
  return number === undefined ? 1 : 128 + number;
}
